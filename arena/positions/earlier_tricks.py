"""Made-up tricks to go before those that a position gives, so that a short hand is a legal one.

The search is random, and tries the plainest tricks first: everyone follows suit, so that no void is
shown that the author did not ask for, and each seat wins about what it bid.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from arena.spades.deck import SPADES, SUIT_NUMBERS, SUITS
from arena.spades.rules import Rules

Trick = dict[str, Any]

_TRIES_AT_A_TRICK = 40


@dataclass
class Gap:
    """The tricks that are missing from a position, and what they must agree with.

    `size` tricks are to be made from `cards`, and `last_winner` wins the last of them. `later` has
    the suits that each seat is known to hold after them. `owed` is how many of them each seat
    should win, and must hold exactly if `is_exact`.
    """

    rules: Rules
    size: int
    cards: Sequence[str]
    last_winner: int
    later: Sequence[set[int]]
    owed: Sequence[int]
    is_exact: bool
    on_nil: set[int]


def invent(gap: Gap, leader: int, dice: Random, licence: float) -> list[Trick] | None:
    """Try once to make up the missing tricks. Return None if this try fails.

    `licence` is the chance of doing something less plain, such as not following suit.
    """
    piles: list[list[str]] = [[] for _ in SUITS]
    for card in gap.cards:
        piles[SUIT_NUMBERS[card]].append(card)
    voids: list[set[int]] = [set() for _ in gap.later]
    owed, tricks, is_broken = list(gap.owed), list[Trick](), not gap.rules.break_spades
    owed[gap.last_winner] -= 1
    for left in reversed(range(gap.size)):
        wanted = set(
            _winners(gap, owed, dice.random() < 3 * licence) if left else [gap.last_winner]
        )
        for _ in range(_TRIES_AT_A_TRICK):
            cards = _cards(gap, piles, voids, leader, is_broken, dice, licence)
            if not cards:
                continue
            winner = (leader + gap.rules.layout.winning_turn(cards)) % len(voids)
            if winner in wanted:
                break
        else:
            return None
        for seat, card in enumerate(cards, leader):
            suit = SUIT_NUMBERS[card]
            piles[suit].remove(card)
            voids[seat % len(voids)] |= {SUIT_NUMBERS[cards[0]]} - {suit}
            is_broken |= suit == SPADES
        tricks.append({"leader": leader, "cards": cards, "winner": winner})
        owed[winner] -= 1
        leader = winner
    return tricks


def _winners(gap: Gap, owed: list[int], is_loose: bool) -> Iterable[int]:
    seats = [seat for seat, tricks in enumerate(owed) if tricks > 0]
    if gap.is_exact or (seats and not is_loose):
        return seats
    return set(range(len(owed))) - gap.on_nil or range(len(owed))


def _cards(
    gap: Gap,
    piles: list[list[str]],
    voids: list[set[int]],
    leader: int,
    is_broken: bool,
    dice: Random,
    licence: float,
) -> list[str]:
    """Return the cards of one random trick, or [] if it comes to a dead end."""
    left, players = list(map(list.copy, piles)), len(voids)

    def take(suits: Iterable[int]) -> str | None:
        choices = [card for suit in suits for card in left[suit]]
        if not choices:
            return None
        card = dice.choice(choices)
        left[SUIT_NUMBERS[card]].remove(card)
        return card

    def open_to(seat: int) -> list[int]:
        return [suit for suit, pile in enumerate(left) if pile and suit not in voids[seat]]

    leads = [suit for suit in open_to(leader) if is_broken or suit != SPADES]
    ample = [suit for suit in leads if len(left[suit]) >= players and dice.random() >= licence]
    cards = [take(ample or leads)]
    if not cards[0]:
        return []
    led = SUIT_NUMBERS[cards[0]]
    for seat in ((leader + turn) % players for turn in range(1, players)):
        suits, must_follow = open_to(seat), led in gap.later[seat]
        if must_follow or (led in suits and dice.random() >= licence):
            cards.append(take([led] if led in suits else []))
        else:
            cards.append(take(suit for suit in suits if suit != led))
    return [card for card in cards if card] if all(cards) else []
