"""Cutting a plan into sittings. Only the pairings in play are ever in memory."""

from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter

from arena.executors.executor import Fixture
from arena.records.key import GameKey, Pairing, side_order
from arena.results.store.writer import Store
from arena.tournament.formats.base import Match

# Before a pairing's pace is known. If they are slow games, the sitting ends early anyway.
_FIRST_SITTING_GAMES = 64
_REMEMBERED_PACES = 2000


@dataclass
class Lane:
    """Unplayed games that share a seating, in the order of their ids."""

    pairing: Pairing
    rotation: int
    fixtures: list[Fixture]

    def key(self, fixture: Fixture) -> GameKey:
        return GameKey(self.pairing, fixture.set_number, self.rotation)


class Schedule:
    def __init__(self, plan: Iterator[Match], store: Store) -> None:
        self._plan = plan
        self._store = store
        self._lanes: dict[tuple[Pairing, tuple[int, ...]], Lane] = {}
        self._paces: dict[Pairing, int] = {}

    def take(self, most: int) -> Lane | None:
        """The next sitting's games. The lowest ids go first, so sets are completed in order."""
        while not self._lanes:
            if (match := next(self._plan, None)) is None:
                return None
            for game_id, set_number, rotation in self._store.reserve(*match):
                fixture = Fixture(game_id, set_number, self._store.terms.first_deal(set_number))
                self._lane(match.pairing, set_number, rotation).fixtures.append(fixture)

        seating, lane = min(self._lanes.items(), key=lambda item: item[1].fixtures[0].id)
        size = max(1, min(most, self._paces.get(lane.pairing, _FIRST_SITTING_GAMES)))
        taken, lane.fixtures = lane.fixtures[:size], lane.fixtures[size:]
        if not lane.fixtures:
            del self._lanes[seating]
        return Lane(lane.pairing, lane.rotation, taken)

    def give_back(self, taken: Lane, played: int, time_used: float) -> None:
        """A sitting is over, having played its first games in this share of its time."""
        left = taken.fixtures[played:]
        if left:
            lane = self._lane(taken.pairing, left[0].set_number, taken.rotation)
            lane.fixtures = sorted(lane.fixtures + left, key=attrgetter("id"))
        if played:
            if len(self._paces) > _REMEMBERED_PACES:
                self._paces.clear()
            # A little more than fits, so that the clock ends a sitting and not the list.
            self._paces[taken.pairing] = int(played * 1.5 * max(1, 1 / time_used)) + 1

    def _lane(self, pairing: Pairing, set_number: int, rotation: int) -> Lane:
        seating = (pairing, side_order(len(pairing.sides), set_number, rotation))
        if seating not in self._lanes:
            self._lanes[seating] = Lane(pairing, rotation, [])
        return self._lanes[seating]
