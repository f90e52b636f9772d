"""Choosing the executor."""

from collections.abc import Callable
from functools import partial
from importlib.util import find_spec

from arena.bots.field import Field
from arena.errors import InputError
from arena.executors.hosting import Hosting as Hosting
from arena.executors.local.executor import open_local
from arena.records.terms import Clock
from arena.tournament.runner import OpenExecutor


def executor_for(
    hosting: Hosting, field: Field, clock: Clock, warn: Callable[[str], None]
) -> OpenExecutor:
    if hosting.cluster is None:
        return partial(open_local, hosting, field, warn)
    if not find_spec("distributed"):
        raise InputError(
            "--cluster needs the `cluster` extra. In the arena's folder, run: "
            'pip install ".[cluster]"'
        )
    from arena.executors.dask.executor import open_cluster

    return partial(open_cluster, hosting, field, clock, warn)
