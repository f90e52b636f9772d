"""The runner, which plays what the store lacks, keeps every table busy and commits the games."""

import math
import sys
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from itertools import chain, count
from time import monotonic
from typing import Protocol

import trio
from msgspec.structs import replace

from arena.errors import HostError
from arena.executors.executor import Executor, Sitting, WorkerLost, sitting_seconds
from arena.records.key import Entrant, Pairing
from arena.records.record import GameRecord
from arena.referee.tasks import open_nursery, run_interruptibly
from arena.results.store.writer import Store
from arena.tournament.benching import Bench
from arena.tournament.formats.base import Format, Match
from arena.tournament.history import History
from arena.tournament.hold_ups import HoldUps
from arena.tournament.schedule import Lane, Schedule

# A kill loses only this much play. A commit for every game would cost more than the game.
COMMIT_S = 0.25
# Workers that die this often, with no game between, will not do better the next time.
_LOSSES_IN_A_ROW = 5
_FEWEST_TIMED = 2

OpenExecutor = Callable[[], AbstractAsyncContextManager[Executor]]


class Progress(Protocol):
    def update(self, done: int, total: int) -> None: ...

    def warn(self, message: str) -> None: ...


class Director:
    """The object that steers a run from outside. This base class lets the format play through."""

    tables = sys.maxsize
    """The most tables that the runner may use now."""
    is_idle = False
    """The runner sets this while there is no game to play until the format changes."""

    def new_format(self) -> Format | None:
        """Return a format for the field that is now in the store, or None if nothing has changed.

        The runner asks several times a second.
        """
        return None

    def may_end(self) -> bool:
        """Return whether the run may end. The runner asks while there is nothing to play."""
        return True


class Runner:
    """A run of a format's games. `played` counts the games that this run has stored."""

    def __init__(
        self,
        store: Store,
        format: Format | None,
        faults_allowed: int,
        progress: Progress,
        deadline: float = math.inf,
    ) -> None:
        self._began, self._deadline = monotonic(), deadline
        self._is_finishing = False
        self.interrupted = False
        self.played = 0
        self._store = store
        self._faults_allowed = faults_allowed
        self._progress = progress
        self._terms = replace(store.terms, deals=())
        self._history = History(store)
        self._format = format
        self._bench = Bench(store)
        self._hold_ups = HoldUps(store.terms.clock, progress.warn)
        self._finishers: set[Entrant] = set()
        """The entrants who have played some game to its end. Only a director's run needs them."""
        self._schedule = Schedule(
            self._bench.with_trials(format.plan(store) if format else ()), store
        )
        self._total = format.games() if format else 0
        self._done = 0
        self._busy: set[int] = set()
        self._losses = 0
        self._plan_at = 0.0 if format and format.is_adaptive else math.inf
        """When to ask the format for more, once every table is free."""
        self._has_rested = False

    def run(self, open_executor: OpenExecutor, director: Director | None = None) -> None:
        """Play to the end, or until Ctrl-C or SIGTERM sets `interrupted`."""
        try:
            if first := self._schedule.take(1):
                self._schedule.give_back(first, 0, 0)
            if director:
                self._finishers = self._store.finishers()
            if first or director:
                self._run_tables(open_executor, director or Director())
        except HostError:
            self._store.commit(self._progress.warn)
            raise
        self._hold_ups.tell()
        self._history.note(is_last=True)
        self._store.commit(self._progress.warn)

    def _run_tables(self, open_executor: OpenExecutor, director: Director) -> None:
        async def play() -> None:
            async with open_executor() as executor, open_nursery() as tables:
                await self._dispatch(executor, tables, director)
                tables.cancel_scope.cancel()

        try:
            run_interruptibly(play)
        except KeyboardInterrupt:
            self.interrupted = True

    async def _dispatch(self, executor: Executor, tables: trio.Nursery, director: Director) -> None:
        if self._format:
            self._done = self._store.count(below_set=self._format.sets)
        commit_at = 0.0
        while True:
            self._table_free = trio.Event()
            if trio.current_time() >= commit_at:
                self._store.try_commit()
                if format := director.new_format():
                    self._change_to(format)
                    director.is_idle = False
                if self._format and self._format.is_settled(self._store):
                    return
                self._progress.update(self._done, max(self._done, self._total))
                commit_at = trio.current_time() + COMMIT_S

            if len(self._busy) < (capacity := min(executor.capacity, director.tables)):
                table = next(number for number in count() if number not in self._busy)
                if lane := self._next_lane(table, capacity):
                    await self._seat(lane, table, executor, tables)
                    continue
                director.is_idle = not self._busy and self._plan_at == math.inf
                if director.is_idle and director.may_end():
                    return
            with trio.move_on_at(commit_at):
                await self._table_free.wait()

    def _change_to(self, format: Format) -> None:
        """Switch to a new format.

        Entrants with no game go first, so that they soon have a rating.
        """
        self._format, self._total = format, format.games()
        self._done = self._store.count(below_set=format.sets)
        newcomers = (entrant for entrant in format.entrants if entrant not in self._finishers)
        openings = [
            Match(pairing, range(1)) for entrant in newcomers for pairing in format.opening(entrant)
        ]
        # Sittings in play may leave games that this plan has passed, so another follows it.
        self._plan_at = 0.0 if format.is_adaptive or self._busy else math.inf
        self._has_rested = False
        plan = iter(()) if format.is_adaptive else format.plan(self._store)
        self._schedule.replan(self._bench.with_trials(chain(openings, plan)))

    def _next_lane(self, table: int, tables: int) -> Lane | None:
        # At least one game is played, so that a short budget still gives a result.
        if monotonic() > self._deadline and (self._done or self._busy or self._is_finishing):
            return self._lane_of_a_begun_set(table)
        # Towards the end, no table takes more than its share of what is left.
        left = self._total - self._done
        share = -(-left // tables) if left > 0 else sys.maxsize
        if self._deadline < math.inf:  # nor more than leaves time for those sets' other games
            pace = self.played / (monotonic() - self._began) / tables
            share = min(share, max(_FEWEST_TIMED, int(pace * (self._deadline - monotonic()) / 3)))
        lane = self._schedule.take(share, table)
        if lane or self._busy or not self._format or monotonic() < self._plan_at:
            return lane
        if not self._has_rested:
            self._history.note()
            if rest_s := self._format.rest_s(self._store):
                self._plan_at, self._has_rested = monotonic() + rest_s, True
                return None
        self._schedule.replan(self._bench.with_trials(self._format.plan(self._store)))
        lane = self._schedule.take(share, table)
        self._plan_at = 0.0 if lane and self._format.is_adaptive else math.inf
        self._has_rested = False
        if not lane:  # a site's ladder may now rest for months
            self._history.note(is_last=True)
        return lane

    def _lane_of_a_begun_set(self, table: int) -> Lane | None:
        """Return games that complete a begun set, or None if there are none to play now.

        Which sets are begun and not whole is known only once the tables have stopped.
        """
        self._plan_at = math.inf
        if not (self._is_finishing or self._busy):
            self._is_finishing = True
            self._schedule.replan(iter([Match(*begun) for begun in self._store.begun_sets()]))
        return self._schedule.take(sys.maxsize, table) if self._is_finishing else None

    async def _seat(self, lane: Lane, table: int, executor: Executor, tables: trio.Nursery) -> None:
        first = lane.key(lane.fixtures[0])
        games = ((fixture.id, lane.key(fixture)) for fixture in lane.fixtures)
        if forfeits := self._bench.forfeits(lane.pairing, games):
            self._keep(lane.pairing, forfeits)
            self._schedule.give_back(lane, len(forfeits), 1)
            await trio.lowlevel.checkpoint()
            return
        sitting = Sitting(
            pairing=lane.pairing,
            rotation=lane.rotation,
            bots=tuple(first.seats(self._terms.layout)),
            fixtures=tuple(lane.fixtures),
            terms=self._terms,
            faults_allowed=self._faults_allowed,
            seconds=sitting_seconds(executor.capacity),
            table=table,
            awaited=self._schedule.awaited(lane),
        )
        self._busy.add(table)
        # The sitting must have its bots' launches before a director can change them.
        await tables.start(self._play, executor, sitting, lane)

    async def _play(
        self, executor: Executor, sitting: Sitting, lane: Lane, task_status: trio.TaskStatus[None]
    ) -> None:
        played, started = 0, monotonic()

        def deliver(records: list[GameRecord]) -> None:
            nonlocal played
            played += len(records)
            self._keep(lane.pairing, records)

        task_status.started()
        try:
            await executor.play(sitting, deliver)
            self._losses = 0
        except WorkerLost as loss:
            self._losses = 1 if played else self._losses + 1
            if self._losses >= _LOSSES_IN_A_ROW + len(self._busy):
                raise HostError(f"{loss} Workers keep dying, so the run has stopped.") from None
            self._progress.warn(f"{loss} Its unfinished games will be played again.")
        self._schedule.give_back(lane, played, (monotonic() - started) / sitting.seconds)
        self._busy.remove(sitting.table)
        self._table_free.set()

    def _keep(self, pairing: Pairing, records: list[GameRecord]) -> None:
        stored = self._bench.store(pairing, records)
        self._done += len(stored)
        self.played += len(stored)
        self._hold_ups.note(records)
        if any(not record.forfeit for record in stored):
            self._finishers.update(pairing.entrants)
