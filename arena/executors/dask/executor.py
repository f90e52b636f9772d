"""The executor for a Dask cluster. A task is one sitting, played by the usual worker process.

A Dask worker gets tables only once it has shown that it runs this code and can start every bot. A
worker that can't is left out, so no bot loses a game for something that a worker lacks.
"""

import uuid
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import NoReturn

import msgspec
import trio

from arena.bots import transfer
from arena.bots.field import Field
from arena.bots.sandbox.launch import Launch
from arena.errors import HostError, InputError
from arena.executors.dask import remote
from arena.executors.dask.client import DaskClient, connect
from arena.executors.executor import Deliver, Executor, Hosting, Sitting, WorkerLost
from arena.executors.local.messages import Delivery, Order
from arena.options import Message
from arena.records.terms import Clock
from arena.referee.seating import why_it_wont_start
from arena.referee.tasks import open_nursery
from arena.text import set_in

_ROLL_CALL_S = 0.25
# Workers may be on their way, or restarting.
_MENTION_EMPTY_S, _GIVE_UP_EMPTY_S = 3, 120
# Each bundle in transit is held in memory.
_BUNDLES_AT_ONCE = 2


class _Worker(msgspec.Struct):
    address: str
    tables: int
    launches: dict[str, Launch] | None = None
    unfit: str | None = None
    calls: list[trio.CancelScope] = []

    @property
    def free_tables(self) -> int:
        return 0 if self.launches is None else self.tables - len(self.calls)


class ClusterExecutor:
    def __init__(
        self,
        client: DaskClient,
        hosting: Hosting,
        field: Field,
        clock: Clock,
        warn: Callable[[str], None],
    ) -> None:
        self.run = uuid.uuid4().hex
        self._client = client
        self._hosting = hosting
        self._field = field
        self._clock = clock
        self._warn = warn
        self._workers: dict[str, _Worker] = {}
        self._sending = trio.CapacityLimiter(_BUNDLES_AT_ONCE)
        self._starts_here: dict[str, bool] = {}
        self._bots = []
        for bot in field.bots.values():
            try:
                self._bots.append(
                    transfer.portable(bot, field.prepared[bot.name].recipe, field.secrets)
                )
            except InputError as error:
                raise InputError(f"{bot.name} can't be sent to the cluster: {error}") from None

    @property
    def capacity(self) -> int:
        workers = self._workers.values()
        tables = sum(worker.tables for worker in workers if worker.launches is not None)
        return min(tables, self._hosting.jobs or tables)

    async def play(self, sitting: Sitting, deliver: Deliver) -> None:
        worker = max(
            self._workers.values(), key=lambda candidate: candidate.free_tables, default=None
        )
        if worker is None or worker.launches is None:
            return
        order = Order.of(sitting, worker.launches, self._hosting.trace)
        cores = self._field.limits.cores if self._hosting.pin else 0
        with trio.CancelScope() as call:
            worker.calls.append(call)
            try:
                delivery = await self._client.call(
                    worker.address, remote.play, self.run, cores, msgspec.msgpack.encode(order)
                )
            except HostError as error:
                await self._client.workers()  # raises, if the trouble is the scheduler's
                self._leave_out(worker, str(error))
                return
            finally:
                worker.calls.remove(call)
            deliver(msgspec.msgpack.decode(delivery, type=Delivery).records)
            return
        raise WorkerLost(f"The worker {worker.address} has left the cluster.")

    async def follow_workers(self, nursery: trio.Nursery) -> NoReturn:
        empty_s = 0.0
        while True:
            present = await self._client.workers()
            for address in self._workers.keys() - present.keys():
                for call in self._workers.pop(address).calls:
                    call.cancel()
            for address in present.keys() - self._workers.keys():
                tables = max(1, present[address] // self._field.limits.cores)
                self._workers[address] = _Worker(address, tables)
                nursery.start_soon(self._enlist, self._workers[address])

            if present and all(worker.unfit for worker in self._workers.values()):
                raise HostError("No worker of the cluster can play. No bot is blamed for that.")
            empty_s = 0 if present else empty_s + _ROLL_CALL_S
            if empty_s == _MENTION_EMPTY_S:
                self._warn(f"Waiting for workers: start `dask worker {self._hosting.cluster}`.")
            if empty_s >= _GIVE_UP_EMPTY_S:
                raise HostError(f"The cluster has had no worker for {_GIVE_UP_EMPTY_S} s.")
            await trio.sleep(_ROLL_CALL_S)

    async def _enlist(self, worker: _Worker) -> None:
        with trio.CancelScope() as call:
            worker.calls.append(call)
            try:
                worker.launches = await self._get_ready(worker.address)
            except (HostError, WorkerLost) as error:
                await self._client.workers()
                self._leave_out(worker, error.args[0])  # str() would lose its options
            worker.calls.remove(call)

    def _leave_out(self, worker: _Worker, reason: str) -> None:
        if not worker.unfit:
            self._warn(Message(f"The worker {worker.address} is left out. ", reason))
        worker.launches, worker.unfit = None, reason

    async def _get_ready(self, address: str) -> dict[str, Launch]:
        call = self._client.call
        try:
            theirs = await call(address, remote.version)
        except WorkerLost as error:
            raise HostError(f"Is spades-arena installed there? {error}") from None
        if theirs != remote.version():
            raise HostError(
                f"It has version {theirs} of the arena, and this is {remote.version()}."
            )

        snapshots = sorted({bot.snapshot for bot in self._bots if bot.snapshot})
        for snapshot in await call(address, remote.lacking, snapshots):
            async with self._sending:
                bundle = await trio.to_thread.run_sync(transfer.bundle, snapshot)
                await call(address, transfer.install, snapshot, bundle)

        secrets = list(map(bytes, self._field.secrets.paths))
        brief = remote.Brief(self._bots, self._field.limits, self._clock, secrets)
        answer = await call(address, remote.get_ready, msgspec.msgpack.encode(brief))
        ready = msgspec.msgpack.decode(answer, type=remote.Readiness)
        for name, fault in ready.failures.items():
            if await self._starts_on_this_machine(name):
                raise HostError(
                    f"{name} starts here, but there it has a `{fault.kind}` fault."
                    + set_in(fault.log or fault.facts.error)
                )
        for warning in ready.warnings:
            self._warn(Message(f"On {address}: ", *warning))
        return ready.launches

    async def _starts_on_this_machine(self, name: str) -> bool:
        if name not in self._starts_here:
            problem = await why_it_wont_start("", self._field.prepared[name].launch, self._clock)
            self._starts_here[name] = problem is None
        return self._starts_here[name]


@asynccontextmanager
async def open_cluster(
    hosting: Hosting, field: Field, clock: Clock, warn: Callable[[str], None]
) -> AsyncIterator[Executor]:
    async with connect(str(hosting.cluster), hosting.tls) as client:
        executor = ClusterExecutor(client, hosting, field, clock, warn)
        try:
            async with open_nursery() as nursery:
                nursery.start_soon(executor.follow_workers, nursery)
                yield executor
                nursery.cancel_scope.cancel()
        finally:
            await client.tell_all(remote.release, executor.run)
