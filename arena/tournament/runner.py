"""Playing what the store lacks: it keeps every table busy, and commits as records come in."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from time import monotonic
from typing import Protocol

import trio
from msgspec.structs import replace

from arena.errors import HostError
from arena.executors.executor import Executor, Sitting, WorkerLost, sitting_seconds
from arena.records.key import Pairing
from arena.records.record import GameRecord
from arena.referee.tasks import open_nursery, run_interruptibly
from arena.results.store.writer import Store
from arena.tournament.benching import Bench
from arena.tournament.formats.base import Format
from arena.tournament.schedule import Lane, Schedule

# A kill loses no more than this. A commit for every game would cost more than the game.
COMMIT_S = 0.25
# Workers that die this often, with no game between, will not do better the next time.
_LOSSES_IN_A_ROW = 5

OpenExecutor = Callable[[], AbstractAsyncContextManager[Executor]]


class Progress(Protocol):
    def update(self, done: int, total: int) -> None: ...

    def warn(self, message: str) -> None: ...


class Runner:
    """`played` counts the games that this run has stored."""

    def __init__(
        self,
        store: Store,
        format: Format,
        faults_allowed: int,
        progress: Progress,
    ) -> None:
        self.interrupted = False
        self.played = 0
        self._store = store
        self._format = format
        self._faults_allowed = faults_allowed
        self._progress = progress
        self._terms = replace(store.terms, deals=())
        self._schedule = Schedule(format.plan(store), store)
        self._total = format.games()
        self._done = 0
        self._running = 0
        self._losses = 0

    def run(self, open_executor: OpenExecutor) -> None:
        """Play to the end, or until Ctrl-C or SIGTERM sets `interrupted`."""
        try:
            if first := self._schedule.take(1):
                self._schedule.give_back(first, 0, 0)
                self._bench = Bench(self._store)
                self._run_tables(open_executor)
        except HostError:
            self._store.commit(self._progress.warn)
            raise
        self._store.commit(self._progress.warn)

    def _run_tables(self, open_executor: OpenExecutor) -> None:
        async def play() -> None:
            async with open_executor() as executor, open_nursery() as tables:
                await self._dispatch(executor, tables)
                tables.cancel_scope.cancel()

        try:
            run_interruptibly(play)
        except KeyboardInterrupt:
            self.interrupted = True

    async def _dispatch(self, executor: Executor, tables: trio.Nursery) -> None:
        self._done = self._store.count(below_set=self._format.sets)
        commit_at = 0.0
        while True:
            self._table_free = trio.Event()
            if trio.current_time() >= commit_at:
                self._store.try_commit()
                if self._format.is_settled(self._store):
                    return
                self._progress.update(self._done, max(self._done, self._total))
                commit_at = trio.current_time() + COMMIT_S

            if self._running < executor.capacity:
                if lane := self._next_lane(executor.capacity):
                    self._seat(lane, executor, tables)
                    await trio.lowlevel.checkpoint()
                    continue
                if not self._running:
                    return
            with trio.move_on_at(commit_at):
                await self._table_free.wait()

    def _next_lane(self, tables: int) -> Lane | None:
        # Towards the end, no table takes more than its share of what is left.
        share = -(-(self._total - self._done) // tables)
        lane = self._schedule.take(share)
        if lane is None and not self._running:  # a round is over, and the next may now be known
            self._schedule = Schedule(self._format.plan(self._store), self._store)
            lane = self._schedule.take(share)
        return lane

    def _seat(self, lane: Lane, executor: Executor, tables: trio.Nursery) -> None:
        first = lane.key(lane.fixtures[0])
        if (seat := self._bench.benched_seat(first)) is not None:
            forfeits = [self._bench.unplayed(f.id, lane.key(f), seat) for f in lane.fixtures]
            self._keep(lane.pairing, forfeits)
            return
        sitting = Sitting(
            pairing=lane.pairing,
            rotation=lane.rotation,
            bots=tuple(first.seats(self._terms.layout)),
            fixtures=tuple(lane.fixtures),
            terms=self._terms,
            faults_allowed=self._faults_allowed,
            seconds=sitting_seconds(executor.capacity),
        )
        self._running += 1
        tables.start_soon(self._play, executor, sitting, lane)

    async def _play(self, executor: Executor, sitting: Sitting, lane: Lane) -> None:
        played, started = 0, monotonic()

        def deliver(records: list[GameRecord]) -> None:
            nonlocal played
            played += len(records)
            self._keep(lane.pairing, records)

        try:
            await executor.play(sitting, deliver)
            self._losses = 0
        except WorkerLost as loss:
            self._losses = 1 if played else self._losses + 1
            if self._losses >= _LOSSES_IN_A_ROW + self._running:
                raise HostError(f"{loss} Workers keep dying, so the run has stopped.") from None
            self._progress.warn(f"{loss} Its unfinished games will be played again.")
        self._schedule.give_back(lane, played, (monotonic() - started) / sitting.seconds)
        self._running -= 1
        self._table_free.set()

    def _keep(self, pairing: Pairing, records: list[GameRecord]) -> None:
        self._store.add(pairing, records)
        self._done += len(records)
        self.played += len(records)
        for record in records:
            self._bench.note(record)
