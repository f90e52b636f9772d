"""Cutting a plan into sittings. Only the pairings in play are ever in memory.

Every table works on a long pairing. Short ones are dealt out in runs, each to one table, whose
processes can then stay warm from one to the next.
"""

from collections import Counter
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
_LONG_MATCH_GAMES, _RUN_GAMES = 128, 600
# More than a table keeps warm.
_MOST_AWAITED = 24

Seating = tuple[Pairing, tuple[int, ...]]


@dataclass(eq=False)
class Lane:
    """Unplayed games that share a seating, in the order of their ids. With no `table`, it is for
    any."""

    pairing: Pairing
    rotation: int
    fixtures: list[Fixture]
    table: int | None = None

    def key(self, fixture: Fixture) -> GameKey:
        return GameKey(self.pairing, fixture.set_number, self.rotation)


class Schedule:
    def __init__(self, plan: Iterator[Match], store: Store) -> None:
        self._plan = plan
        self._store = store
        self._lanes: dict[Seating, Lane] = {}
        self._paces: dict[Pairing, int] = {}
        self._in_play: set[Lane] = set()
        self._outdated: set[Lane] = set()
        self._held: set[int] = set()
        """The ids of the games that wait in a lane, or are in play."""

    def replan(self, plan: Iterator[Match]) -> None:
        """Sittings in play go on. What they leave is played only if a plan asks for it after."""
        self._plan = plan
        self._lanes.clear()
        self._outdated |= self._in_play
        self._held = {fixture.id for lane in self._in_play for fixture in lane.fixtures}

    def take(self, most: int, table: int = 0) -> Lane | None:
        """The next sitting's games. The lowest ids go first, so sets are completed in order."""
        lanes = self._open_to(table) or self._draw(table) or self._share_out(table)
        if not lanes:
            return None
        seating = min(lanes, key=lambda each: each[1].fixtures[0].id)[0]
        lane = self._lanes[seating]
        size = max(1, min(most, self._paces.get(lane.pairing, _FIRST_SITTING_GAMES)))
        taken, lane.fixtures = lane.fixtures[:size], lane.fixtures[size:]
        if not lane.fixtures:
            del self._lanes[seating]
        self._in_play.add(sitting := Lane(lane.pairing, lane.rotation, taken, lane.table))
        return sitting

    def awaited(self, taken: Lane) -> tuple[str, ...]:
        """The bots that its table will need for other pairings, the soonest first."""
        bots: dict[str, None] = {}
        last = taken.pairing
        for lane in self._lanes.values() if taken.table is not None else ():
            if lane.table == taken.table and lane.pairing != last:
                last = lane.pairing
                for side in last.sides:
                    for entrant in side:
                        for bot in entrant.bots:
                            bots[bot] = None
                if len(bots) >= _MOST_AWAITED:
                    break
        return tuple(bots)

    def _open_to(self, table: int) -> list[tuple[Seating, Lane]]:
        return [each for each in self._lanes.items() if each[1].table in (table, None)]

    def _draw(self, table: int) -> list[tuple[Seating, Lane]]:
        drawn = 0
        for match in self._plan:
            due = [game for game in self._store.reserve(*match) if game[0] not in self._held]
            is_long = len(due) >= _LONG_MATCH_GAMES
            for game_id, set_number, rotation in due:
                lane = self._lane(match.pairing, set_number, rotation, None if is_long else table)
                lane.fixtures.append(
                    Fixture(game_id, set_number, self._store.terms.first_deal(set_number))
                )
                self._held.add(game_id)
            if is_long or (drawn := drawn + len(due)) >= _RUN_GAMES:
                break
        return self._open_to(table)

    def _share_out(self, table: int) -> list[tuple[Seating, Lane]]:
        """The plan is through, so it takes the later half of what the busiest table has left."""
        for busiest, _ in Counter(lane.table for lane in self._lanes.values()).most_common(1):
            theirs = [lane for lane in self._lanes.values() if lane.table == busiest]
            for lane in theirs[len(theirs) // 2 :]:
                lane.table = table
        return self._open_to(table)

    def give_back(self, taken: Lane, played: int, time_used: float) -> None:
        """A sitting is over, having played its first games in this share of its time."""
        left = [] if taken in self._outdated else taken.fixtures[played:]
        self._held.difference_update(
            f.id for f in taken.fixtures[: len(taken.fixtures) - len(left)]
        )
        self._in_play.remove(taken)
        self._outdated.discard(taken)
        if left:
            lane = self._lane(taken.pairing, left[0].set_number, taken.rotation, taken.table)
            lane.fixtures = sorted(lane.fixtures + left, key=attrgetter("id"))
        if played:
            if len(self._paces) > _REMEMBERED_PACES:
                self._paces.clear()
            # A little more than fits, so that the clock ends a sitting and not the list.
            self._paces[taken.pairing] = int(played * 1.5 * max(1, 1 / time_used)) + 1

    def _lane(self, pairing: Pairing, set_number: int, rotation: int, table: int | None) -> Lane:
        seating = (pairing, side_order(len(pairing.sides), set_number, rotation))
        if seating not in self._lanes:
            self._lanes[seating] = Lane(pairing, rotation, [], table)
        return self._lanes[seating]
