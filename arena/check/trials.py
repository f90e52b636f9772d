"""The games of the conformance check. The bot takes one seat, and stand-ins take the rest.

They are whole, legal games, so a bot that keeps state is judged as a tournament would judge it.
"""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from arena.records.record import Fault, Timing, Trail
from arena.referee.person_game import UNSCHEDULED
from arena.referee.player import Player
from arena.referee.table import play_game
from arena.spades.dealing import Deal, Deals
from arena.spades.layout import LAYOUTS, Layout
from protocol.messages import Bid, Blind, Move, Notice, Request, Rules

# Public and fixed, so that a failure repeats and the check betrays no tournament's deals.
_SEED = "arena check"
# A game to 500 takes about as many hands. A quick bot meets nils, voids, bags and debts in them.
_LONG_GAMES, LONG_HANDS = 2, 12
# A long game ends with the hand in which the bot has thought for this long in all.
_THINKING_S = 1
# A stand-in goes blind one time in this many.
_BLIND_ODDS = 4


class Trial(NamedTuple):
    rules: Rules
    deals: Deals
    seat: int


class StandIn:
    """Makes any legal move, by the request's dice. Its bids are modest, so that games go on."""

    name = "stand-in"
    thinking_s = 0.0

    def tell(self, notice: Notice) -> None:
        pass

    async def ask(self, request: Request) -> Move:
        if isinstance(request, Blind):
            return request.legal[request.seed % _BLIND_ODDS == 0]
        if isinstance(request, Bid):
            return request.seed % (len(request.hand) // len(request.bids) + 2)
        return request.legal[request.seed % len(request.legal)]

    def report(self) -> tuple[Timing, Trail]:
        return Timing(), Trail()


def opening_trial(rules: Rules) -> Trial:
    """One ordinary hand, which the bot deals. Any blind choice is offered at once."""
    return Trial(replace(rules, max_hands=1, blind_nil_behind=0), Deals(_SEED, "opening", 0), 0)


def trials(rules: Rules) -> Iterator[Trial]:
    yield opening_trial(rules)
    for number in range(1, _LONG_GAMES + 1):
        yield long_trial(replace(rules, time_limit_s=_THINKING_S), number)
    # Last, so that a bot that can't start a second game is not blamed for this rarity.
    layout = LAYOUTS[rules.players]
    yield Trial(replace(rules, max_hands=1), Deals(_SEED, "spades", 0, _all_spades(layout)), 0)


def long_trial(rules: Rules, number: int = 0) -> Trial:
    rules = replace(rules, max_hands=min(rules.max_hands, LONG_HANDS))
    return Trial(rules, Deals(_SEED, f"long/{number}", number), number % rules.players)


def _all_spades(layout: Layout) -> Deal:
    """Seat 0 leads, holding the top spades and, if those are too few, the top hearts. Nobody can
    take the lead from it, so it comes to hold only spades before any has been played."""
    cards = bytes(sorted(layout.deck, reverse=True))
    if layout.drawn:  # it sees the first half, two cards a turn, whichever it keeps
        half = len(cards) // 2
        pairs = (cards[n : n + 2] + cards[half + n : half + n + 2] for n in range(0, half, 2))
        cards = b"".join(pairs)
    return Deal(layout.players - 1, cards)


async def play_trial(trial: Trial, bot: Player) -> Fault | None:
    players: list[Player] = [StandIn()] * trial.rules.players
    players[trial.seat] = bot
    record = await play_game(0, UNSCHEDULED, trial.rules, trial.deals, players)
    return record.forfeit
