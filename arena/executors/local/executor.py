"""The executor for this machine: one worker process for each table."""

from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import ExitStack, asynccontextmanager

import trio

from arena.bots.field import Field
from arena.bots.sandbox.host import usable_cores
from arena.bots.sandbox.launch import Launch
from arena.executors.executor import Deliver, Executor, Hosting, Sitting
from arena.executors.local.cores import choose_cores
from arena.executors.local.messages import Order
from arena.executors.local.worker_process import WorkerProcess
from arena.referee.tasks import open_nursery
from arena.text import count


class LocalExecutor:
    def __init__(
        self, workers: list[WorkerProcess], launches: Mapping[str, Launch], trace: bool
    ) -> None:
        self.capacity = len(workers)
        self._workers = workers
        self._launches = launches
        self._trace = trace

    async def play(self, sitting: Sitting, deliver: Deliver) -> None:
        order = Order.of(sitting, self._launches, self._trace)
        await self._workers[sitting.table].play(order, deliver)


@asynccontextmanager
async def open_local(
    hosting: Hosting, field: Field, warn: Callable[[str], None]
) -> AsyncIterator[Executor]:
    usable, per_table = usable_cores(), field.limits.cores
    jobs = hosting.jobs or max(1, usable // per_table)
    if jobs * per_table > usable:
        warn(
            f"{count(jobs, 'table')} of {count(per_table, 'core')} each will share "
            f"{count(usable, 'core')}, so bots get less done within their clocks."
        )
    with ExitStack() as claims:
        cores = choose_cores(jobs, per_table, claims) if hosting.pin else [[]] * jobs
        async with open_tables(cores, field.launches, hosting.trace) as executor:
            yield executor


@asynccontextmanager
async def open_tables(
    cores: Sequence[Sequence[int]], launches: Mapping[str, Launch], trace: bool = False
) -> AsyncIterator[Executor]:
    """Yield an executor with a table for each group of cores. `launches` may change between
    sittings."""
    workers = [WorkerProcess(own) for own in cores]
    try:
        yield LocalExecutor(workers, launches, trace)
    finally:
        with trio.CancelScope(shield=True):
            async with open_nursery() as nursery:
                for worker in workers:
                    nursery.start_soon(worker.close)
