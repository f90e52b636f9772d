"""The games of the check. The bot takes one seat, and stand-ins take the rest.

They are whole, legal games, so a bot that keeps state is judged as a tournament would judge it.
"""

from collections.abc import Iterator
from typing import NamedTuple

from arena.check.players import StandIn
from arena.records.fault import Fault
from arena.referee.table import UNSCHEDULED, Player, play_game
from arena.spades.dealing import Deal, Deals
from arena.spades.decisions import PASS, Move
from arena.spades.layout import Layout
from arena.spades.rules import Rules

# Public and fixed, so that a failure repeats and the check betrays no tournament's deals.
_SEED = "arena check"
# A game to 500 takes about LONG_HANDS hands. A quick bot meets nils, voids, bags and debts in them.
_LONG_GAMES, LONG_HANDS = 2, 12
# A long game ends with the hand in which the bot has thought for this long in all.
_THINKING_S = 1


class Trial(NamedTuple):
    rules: Rules
    deals: Deals
    seat: int
    favourites: tuple[Move, ...] = ()
    """The moves that the bot's partner makes whenever it may."""


def opening_trial(rules: Rules) -> Trial:
    """Return a trial of one ordinary hand, which the bot deals.

    Any blind choice is offered at once. If the rules have passing, the bot's partner bids nil to
    bring it about.
    """
    nils: tuple[Move, ...] = (0, "blind_nil") if PASS.is_asked(rules) else ()
    return Trial(
        rules.replace(max_hands=1, blind_nil_behind=0), Deals(_SEED, "opening", 0), 0, nils
    )


def trials(rules: Rules) -> Iterator[Trial]:
    yield opening_trial(rules)
    for number in range(1, _LONG_GAMES + 1):
        yield long_trial(rules.replace(time_limit_s=_THINKING_S), number)
    # Last, so that a bot that can't start a second game is not blamed for this rarity.
    layout = rules.layout
    yield Trial(rules.replace(max_hands=1), Deals(_SEED, "spades", 0, _all_spades(layout)), 0)


def long_trial(rules: Rules, number: int = 0) -> Trial:
    rules = rules.replace(max_hands=min(rules.max_hands, LONG_HANDS))
    return Trial(rules, Deals(_SEED, f"long/{number}", number), number % rules.players)


def _all_spades(layout: Layout) -> Deal:
    """Return a deal in which seat 0 must lead while it holds only spades.

    Seat 0 leads, holding the top spades and, if those are too few, the top hearts. Nobody can take
    the lead from it, so it comes to hold only spades before any has been played.
    """
    cards = bytes(sorted(layout.deck, reverse=True))
    if layout.drawn:  # seat 0 sees the top half of the deck, two cards a turn, whichever it keeps
        half = len(cards) // 2
        pairs = (cards[n : n + 2] + cards[half + n : half + n + 2] for n in range(0, half, 2))
        cards = b"".join(pairs)
    return Deal(layout.players - 1, cards)


async def play_trial(trial: Trial, bot: Player) -> Fault | None:
    players: list[Player] = [StandIn()] * trial.rules.players
    players[trial.rules.layout.partner_of(trial.seat)] = StandIn(trial.favourites)
    players[trial.seat] = bot
    record = await play_game(0, UNSCHEDULED, trial.rules, trial.deals, players)
    return record.forfeit
