"""Games with no process, for tests of the rules and of what is built on records."""

import random
from contextlib import suppress

import trio
from hypothesis import strategies as st

from arena.records.key import Entrant, GameKey, Pairing
from arena.records.messages import HandMessages, plain
from arena.records.record import Timing, Trail
from arena.referee.table import play_game
from arena.spades.dealing import Deal, Deals
from arena.spades.deck import CODES
from arena.spades.errors import Clash
from arena.spades.game import Game
from arena.spades.layout import LAYOUTS
from arena.spades.rules import CLASSIC, Rules


def maybe(values):
    return st.none() | values


plain_rules = st.builds(
    Rules,
    players=st.sampled_from(list(LAYOUTS)),
    target=maybe(st.integers(1, 300)),
    max_hands=st.integers(1, 4),
    time_limit_s=maybe(st.integers(1, 3)),
    mercy=maybe(st.integers(-300, 0)),
    nil=st.integers(0, 200),
    double_nil=maybe(st.integers(0, 400)),
    failed_nil_tricks=st.sampled_from(["count", "bags"]),
    bag_limit=maybe(st.integers(1, 10)),
    bag_penalty=st.integers(0, 100),
    blind_nil=maybe(st.integers(1, 200)),
    ten_for_200=st.booleans(),
    blind_nil_behind=st.sampled_from([0, 10, 100]),
)


def house_options(dice):
    """About half of the time, each is off."""
    return {
        "jokers": dice.random() < 0.4,
        "deuces": dice.choice([None, None, "spades", "both"]),
        "bidding": dice.choice(["free", "free", "mirror", "whiz", "suicide"]),
        "min_team_bid": dice.choice([None, None, 4, 7]),
        "ten_for_200": dice.random() < 0.5,
        "nil_pass": dice.choice([None, None, 1, 4]),
        "blind_nil_pass": dice.choice([None, 2]),
        "break_spades": dice.random() < 0.6,
        "allow_nil": dice.random() < 0.7,
    }


def with_house_rules(rules, seed):
    for key, value in house_options(random.Random(seed)).items():
        with suppress(Clash):
            rules = rules.replace(**{key: value})
    return rules


any_rules = plain_rules | st.builds(with_house_rules, plain_rules, st.integers())


def new_game(dealer=None, hands=None, seconds_played=lambda: 0, **rules):
    """`hands` are the first deal's cards by seat, or the stock as one list."""
    first = hands and Deal(dealer, bytes(CODES[card] for hand in hands for card in hand))
    return Game(CLASSIC.replace(**rules), Deals("test", "a/b/0", 0, first), seconds_played)


def asked(game):
    """The request that is due, as it would be sent."""
    return plain(HandMessages(game).request())


def any_move(request, dice):
    """Low bids, so that contracts are made as well as missed."""
    return dice.choice(request["legal"][: 5 if request["type"] == "bid" else None])


class Dicer:
    """A player that moves at random, and takes a hundredth of a second over each move."""

    def __init__(self, name, seed):
        self.name, self.thinking_s, self._dice = name, 0.0, random.Random(seed)

    def tell(self, notice):
        pass

    async def ask(self, request):
        self.thinking_s += 0.01
        return any_move(plain(request), self._dice)

    def report(self):
        return Timing(), Trail()


def entrant(name, revision=1):
    return Entrant(name, revision, (name,))


def pairing(*names):
    return Pairing.of(*((entrant(name),) for name in names))


def record_of(terms, game_id=1, set_number=0, rotation=0, seed=0):
    key = GameKey(pairing(*"abcd"[: terms.layout.teams]), set_number, rotation)
    players = [Dicer(name, seed + seat) for seat, name in enumerate(key.seats(terms.layout))]
    return trio.run(play_game, game_id, key, terms.rules, terms.deals_of(key), players)
