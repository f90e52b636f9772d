"""The executor that plays at one table, in this process.

It is for a field with Python functions in it, or a bot at the terminal. At a second table, the
bots' clocks would run on while a function thinks.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from arena.bots.field import Field
from arena.executors.executor import Deliver, Executor, Sitting
from arena.executors.sitting import play_sitting


class InProcessExecutor:
    capacity = 1

    def __init__(self, field: Field, trace: bool) -> None:
        self._trace = trace
        self._launches, self._functions = field.launches, field.functions

    async def play(self, sitting: Sitting, deliver: Deliver) -> None:
        await play_sitting(
            sitting, self._launches, self._functions, self._trace, lambda record: deliver([record])
        )


@asynccontextmanager
async def open_in_process(field: Field, trace: bool) -> AsyncIterator[Executor]:
    yield InProcessExecutor(field, trace)
