"""The games of the bot under review, and its seats in each."""

import hashlib
from collections.abc import Container
from typing import NamedTuple

from arena.records.key import GameKey
from arena.results.store.reader import Results
from arena.spades.layout import Layout


class Played(NamedTuple):
    game: int
    seats: tuple[int, ...]
    set_name: str


def games_of(results: Results, name: str, only: Container[int] | None = None) -> list[Played]:
    """Return the games of the entrant or bot called `name`, in a shuffled order.

    The order is always the same, and keeps a set's games together. So the first few are a fair
    sample, with their luck evened out.
    """
    found = []
    for game in results.listings():
        if game.hands and (only is None or game.id in only):
            seats = _seats_of(name, game.key, results.terms.layout, results.retired)
            if seats:
                found.append(Played(game.id, seats, game.key.set_name))
    return sorted(found, key=lambda played: hashlib.sha256(played.set_name.encode()).digest())


def _seats_of(
    name: str, key: GameKey, layout: Layout, retired: Container[object]
) -> tuple[int, ...]:
    return tuple(
        seat
        for seat, (entrant, bot) in enumerate(key.seating(layout))
        if name in (entrant.name, bot) and entrant not in retired
    )
