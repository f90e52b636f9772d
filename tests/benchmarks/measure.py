"""Timing the real command, and reporting a figure beside its goal."""

import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent
ARENA = str(Path(sys.executable).with_name("arena"))
DECISIONS_A_HAND = 4 + 52


class Cost(NamedTuple):
    seconds: float
    peak_mb: float  # of the largest process


@contextmanager
def workshop():
    """A scratch folder to work in, with a cache of its own and two instant C bots."""
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["XDG_CACHE_HOME"] = f"{folder}/cache"
        for name in ("a.c", "b.c"):
            shutil.copy(HERE / "instant.c", name)
        yield Path(folder)


def on_one_core():
    os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])


def arena(*arguments, one_core=False):
    start = time.perf_counter()
    with tempfile.TemporaryFile() as errors:
        process = subprocess.Popen(
            [ARENA, *map(str, arguments)],
            stdout=subprocess.DEVNULL,
            stderr=errors,
            preexec_fn=on_one_core if one_core else None,
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = status
        errors.seek(0)
        assert status == 0, errors.read().decode()
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024)


def hands_in(path):
    with closing(sqlite3.connect(path)) as database:
        assert database.execute("SELECT count(*) FROM faults").fetchone() == (0,)
        return database.execute("SELECT sum(hands) FROM games").fetchone()[0]


def report(what, figure, unit="", most=None, least=None):
    goal = ""
    if most is not None:
        goal = f"{'within' if figure <= most else 'MISSES'} {most:g}"
    if least is not None:
        goal = f"{'at least' if figure >= least else 'MISSES'} {least:g}"
    print(f"  {what:<58}{figure:>10,.2f} {unit:<6}{goal}", flush=True)
