"""Where a run's games are played. None of this changes a result."""

from collections.abc import Callable
from functools import partial

from msgspec import Struct

from arena.bots.field import Field
from arena.bots.limits import Limits
from arena.executors.cores import usable_cores
from arena.executors.local import open_local
from arena.text import count
from arena.tournament.runner import OpenExecutor


class Hosting(Struct, frozen=True):
    jobs: int | None = None
    pin: bool = True
    trace: bool = False
    cluster: str | None = None


def executor_for(
    hosting: Hosting, field: Field, limits: Limits, warn: Callable[[str], None]
) -> OpenExecutor:
    cores = usable_cores()
    jobs = hosting.jobs or max(1, cores // limits.cores)
    if jobs * limits.cores > cores:
        warn(
            f"{count(jobs, 'table')} of {count(limits.cores, 'core')} each will share "
            f"{count(cores, 'core')}, so bots get less done within their clocks."
        )
    return partial(open_local, field.launches, jobs, limits.cores, hosting.pin, hosting.trace)
