"""Facts that can be worked out from a seat's view of a hand."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from arena.spades.deck import SPADES, SUIT_NUMBERS


def played_in(tricks: Iterable[Mapping[str, Any]], players: int) -> list[list[str]]:
    """Return the cards that each seat has played in these tricks."""
    played: list[list[str]] = [[] for _ in range(players)]
    for trick in tricks:
        for seat, card in enumerate(trick["cards"], trick["leader"]):
            played[seat % players].append(card)
    return played


def voids_in(
    tricks: Iterable[Mapping[str, Any]], players: int, is_broken: bool = False
) -> list[set[int]]:
    """Return, for each seat, the numbers of the suits that it has shown that it lacks."""
    voids: list[set[int]] = [set() for _ in range(players)]
    for trick in tricks:
        for turn, card in enumerate(trick["cards"]):
            seat = (trick["leader"] + turn) % players
            voids[seat].update(voids_shown(trick["cards"], turn, is_broken))
            is_broken = is_broken or SUIT_NUMBERS[card] == SPADES
    return voids


def voids_shown(trick: Sequence[str], turn: int, is_broken: bool) -> Iterable[int]:
    """Return the suits that a player shows that it lacks by the card at `turn` of a trick.

    Whoever leads a spade before spades are broken holds nothing else.
    """
    led = SUIT_NUMBERS[trick[0]]
    if turn:
        return () if SUIT_NUMBERS[trick[turn]] == led else (led,)
    return range(SPADES) if led == SPADES and not is_broken else ()


def detached(value: Any) -> Any:
    """Return a copy of a view, which later moves don't change."""
    if type(value) is dict:
        return {key: detached(item) for key, item in value.items()}
    if type(value) is list:
        return list(map(detached, value)) if value and type(value[0]) is dict else value.copy()
    return value
