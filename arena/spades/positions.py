"""Ways to start a hand from a caller's arguments, which are checked first."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from numbers import Integral
from typing import Any, TypeVar

from arena.spades.dealing import Deal
from arena.spades.deck import CARDS, CODES
from arena.spades.errors import InputError, WrongValue
from arena.spades.hand import Hand
from arena.spades.rules import MAX_HANDS, MAX_POINTS, Rules

AnyHand = TypeVar("AnyHand", bound=Hand)
Numbers = Iterable[int] | None


def uniform_from(rng: Any) -> Callable[[], float]:
    """Return a function that draws a number between 0 and 1 from `rng`.

    `rng` is a `random.Random`, a numpy generator, a seed, or None for a seed from the system. Raise
    WrongValue for anything else.
    """
    if rng is None or isinstance(rng, Integral | str):
        import random  # only now, since a bot may have a random.py of its own

        rng = random.Random(int(rng) if isinstance(rng, Integral) else rng)
    if not callable(getattr(rng, "random", None)):
        raise WrongValue("rng", rng, "a random.Random, a numpy Generator or a seed")
    uniform: Callable[[], float] = rng.random
    return uniform


def shuffled(cards: Iterable[int], uniform: Callable[[], float]) -> list[int]:
    return sorted(cards, key=lambda _: uniform())


def whole(name: str, value: Any, low: int, high: int) -> int:
    if not isinstance(value, Integral) or value is True or not low <= int(value) <= high:
        raise WrongValue(name, value, f"a whole number from {low:,} to {high:,}")
    return int(value)


def new_hand(
    cls: type[AnyHand],
    rules: Rules,
    cards: Iterable[int],
    dealer: int,
    scores: Numbers,
    bags: Numbers,
    number: int,
) -> AnyHand:
    def by_team(name: str, values: Any, low: int) -> list[int]:
        teams = rules.layout.teams
        if values is None:
            return [0] * teams
        if isinstance(values, Iterable):
            values = list(values)
        if not isinstance(values, list) or len(values) != teams:
            raise WrongValue(name, values, f"a number for each of the {teams} teams")
        return [whole(name, value, low, MAX_POINTS * MAX_HANDS) for value in values]

    deal = Deal(whole("dealer", dealer, 0, rules.players - 1), bytes(cards))
    before = by_team("scores", scores, -MAX_POINTS * MAX_HANDS), by_team("bags", bags, 0)
    return cls(rules, deal, whole("hand_number", number, 1, rules.max_hands), *before)


def codes_of(name: str, cards: Any) -> list[int]:
    """Return the codes of some cards, given as a list or as one text with spaces between.

    Raise WrongValue, naming the argument as `name`, if they are not cards.
    """
    cards = cards.split() if isinstance(cards, str) else cards
    if not isinstance(cards, Iterable):
        raise WrongValue(name, cards, 'a list of cards, such as ["AS", "TH"]')
    codes = []
    for card in cards:
        if not (isinstance(card, str) and card in CODES):
            raise WrongValue(name, card, 'made of cards, each rank then suit, such as "TH"')
        codes.append(CODES[card])
    return codes


def rest_of_deck(rules: Rules, codes: Iterable[int]) -> list[int]:
    deck, taken = Counter(rules.layout.deck), Counter(codes)
    if extra := taken - deck:
        cards = " ".join(CARDS[code] for code in sorted(extra))
        raise InputError(f"The {rules.players}-player deck does not have so many of {cards}.")
    return sorted((deck - taken).elements())


def stock_for(
    first: int, kept: Sequence[Sequence[int]], discarded: Sequence[Sequence[int]]
) -> list[int]:
    """Return the top of a stock that gives two players these cards, if they always keep."""
    turns = sum(map(len, kept))
    drawn = (((first + turn) % 2, turn // 2) for turn in range(turns))
    return [pile[seat][number] for seat, number in drawn for pile in (kept, discarded)]


def with_hands(
    cls: type[AnyHand],
    rules: Rules,
    hands: Any,
    dealer: int,
    scores: Numbers,
    bags: Numbers,
    number: int,
) -> AnyHand:
    layout = rules.layout
    if not isinstance(hands, Sequence) or len(hands) != layout.players:
        raise WrongValue("hands", hands, f"a list of {layout.players} hands, by seat")
    held = [codes_of("hands", hand) for hand in hands]
    for seat, hand in enumerate(held):
        if len(hand) != layout.cards_each:
            raise InputError(
                f"Seat {seat} has {len(hand)} cards, but each gets {layout.cards_each}."
            )
    cards = [code for hand in held for code in hand]
    rest = rest_of_deck(rules, cards)
    if not layout.drawn:
        return new_hand(cls, rules, cards, dealer, scores, bags, number)
    stock = stock_for(1 - whole("dealer", dealer, 0, 1), held, [rest[::2], rest[1::2]])
    state = new_hand(cls, rules, stock, dealer, scores, bags, number)
    state.keep_every_card()
    return state
