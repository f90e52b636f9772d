"""A fixed set of positions that any bot can be asked, to compare its moves with another's."""

from arena.check.casual import casual_move
from arena.records.messages import HandMessages, plain
from arena.spades.dealing import Deals
from arena.spades.decisions import Request
from arena.spades.game import Game
from arena.spades.rules import Rules

_HANDS = 60


def common_positions(rules: Rules) -> list[Request]:
    """Return the requests that give seat 0 a choice, from first hands played with casual moves."""
    positions = []
    for number in range(_HANDS):
        game = Game(rules, Deals("common positions", str(number), number))
        state, messages = game.state, HandMessages(game)
        while not state.is_over:
            request = plain(messages.request())
            if state.seat == 0 and len(request["legal"]) > 1:
                positions.append(request)
            state.apply(casual_move(request))
    return positions
