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

# A sitting's games until its pairing's pace is known. If they are slow, it ends early anyway.
_FIRST_SITTING_GAMES = 64
_REMEMBERED_PACES = 2000
_LONG_MATCH_GAMES, _RUN_GAMES = 128, 600
# More bots than a table keeps warm, so there is no use in listing more.
_MOST_AWAITED = 24

Seating = tuple[Pairing, tuple[int, ...]]


@dataclass(eq=False)
class Lane:
    """Unplayed games that share a seating, in the order of their ids.

    If `table` is None, any table may play them.
    """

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
        """Replace the plan. Sittings in play go on.

        The games that they leave unplayed are played only if a later plan asks for them.
        """
        self._plan = plan
        self._lanes.clear()
        self._outdated |= self._in_play
        self._held = {fixture.id for lane in self._in_play for fixture in lane.fixtures}

    def take(self, most: int, table: int = 0) -> Lane | None:
        """Return the next sitting's games, or None if there are none.

        The lowest ids go first, so sets are completed in order.
        """
        lanes = self._open_to(table) or self._draw(table) or self._share_out(table)
        if not lanes:
            return None
        seating, _ = min(lanes, key=lambda seated: seated[1].fixtures[0].id)
        lane = self._lanes[seating]
        size = max(1, min(most, self._paces.get(lane.pairing, _FIRST_SITTING_GAMES)))
        taken, lane.fixtures = lane.fixtures[:size], lane.fixtures[size:]
        if not lane.fixtures:
            del self._lanes[seating]
        sitting = Lane(lane.pairing, lane.rotation, taken, lane.table)
        self._in_play.add(sitting)
        return sitting

    def awaited(self, taken: Lane) -> tuple[str, ...]:
        """Return the bots that this lane's table will need for other pairings, soonest first."""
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
        return [
            (seating, lane) for seating, lane in self._lanes.items() if lane.table in (table, None)
        ]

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
            drawn += len(due)
            if is_long or drawn >= _RUN_GAMES:
                break
        return self._open_to(table)

    def _share_out(self, table: int) -> list[tuple[Seating, Lane]]:
        """Give `table` the later half of the busiest table's lanes, and return its lanes.

        This is for when the plan has no more games to draw.
        """
        for busiest, _ in Counter(lane.table for lane in self._lanes.values()).most_common(1):
            theirs = [lane for lane in self._lanes.values() if lane.table == busiest]
            for lane in theirs[len(theirs) // 2 :]:
                lane.table = table
        return self._open_to(table)

    def give_back(self, taken: Lane, played: int, time_used: float) -> None:
        """Take back the unplayed games of a sitting that is over, and note the pairing's pace.

        The sitting played its first `played` games, in the share `time_used` of its time.
        """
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
