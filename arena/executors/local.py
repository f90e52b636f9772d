"""The executor for this machine: one worker process for each table."""

from collections.abc import AsyncIterator, Mapping
from contextlib import ExitStack, asynccontextmanager

import trio

from arena.bots.launch import Launch
from arena.executors.cores import choose_cores
from arena.executors.sitting import Deliver, Executor, Sitting
from arena.executors.worker_process import WorkerProcess
from arena.referee.tasks import open_nursery


class LocalExecutor:
    def __init__(
        self, workers: list[WorkerProcess], launches: Mapping[str, Launch], trace: bool
    ) -> None:
        self.capacity = len(workers)
        self._idle = workers[::-1]
        self._launches = launches
        self._trace = trace

    async def play(self, sitting: Sitting, deliver: Deliver) -> None:
        worker = self._idle.pop()
        try:
            await worker.play(sitting, self._launches, self._trace, deliver)
        finally:
            self._idle.append(worker)


@asynccontextmanager
async def open_local(
    launches: Mapping[str, Launch], jobs: int, cores_each: int, pin: bool, trace: bool
) -> AsyncIterator[Executor]:
    with ExitStack() as claims:
        cores = choose_cores(jobs, cores_each, claims) if pin else [[]] * jobs
        workers = [WorkerProcess(each) for each in cores]
        try:
            yield LocalExecutor(workers, launches, trace)
        finally:
            with trio.CancelScope(shield=True):
                async with open_nursery() as nursery:
                    for worker in workers:
                        nursery.start_soon(worker.close)
