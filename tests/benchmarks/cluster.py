"""What a cluster costs the organiser and the scheduler: for each sitting, and each stored game."""

import os
import resource
import time
from pathlib import Path

import msgspec
from msgspec.structs import replace

from arena.records.record import GameRecord
from arena.records.terms import Clock, Terms
from arena.results.store import database
from arena.results.store.setup import Setup
from arena.results.store.writer import open_store
from arena.spades.rules import CLASSIC
from tests.benchmarks.measure import arena, report, workshop
from tests.executors.dask_cluster import Cluster
from tests.games import record_of

STORED = 20_000


def cpu_of(process):
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def costs(cluster, scheduler, bots):
    """Sittings, then seconds: of the wall, the organiser's CPU and the scheduler's. With one
    set a pairing, each game is a sitting."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), cpu_of(scheduler)
    flags = ("--games", 2, "--target", 1, "--sandbox", "off", "--cluster", cluster.address)
    wall = arena("run", *["a.c"] * bots, *flags).seconds
    own = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before[0]
    return bots * (bots - 1), wall, own, cpu_of(scheduler) - before[1]


def storing(path):
    terms = Terms(CLASSIC.replace(max_hands=10, target=None), Clock(), "bench")
    record = record_of(terms)
    games = [
        replace(record, id=n + 1, key=replace(record.key, set_number=n)) for n in range(STORED)
    ]
    encoded = [msgspec.msgpack.encode(games[n : n + 500]) for n in range(0, STORED, 500)]
    database.create(path, terms, Setup("bench"))
    with open_store(path) as store:
        store.reserve(record.key.pairing, range(STORED))
        start = time.perf_counter()
        for batch in encoded:
            store.add(record.key.pairing, msgspec.msgpack.decode(batch, type=list[GameRecord]))
            store.commit()
        return (time.perf_counter() - start) / STORED


def run():
    with workshop() as folder, Cluster(folder / "cluster") as cluster:
        scheduler = cluster.scheduler()
        cluster.worker()
        few, many = [costs(cluster, scheduler, bots) for bots in (2, 2, 30)][1:]
        sittings, *seconds = (large - small for small, large in zip(few, many, strict=True))
        for what, spent in zip(
            ("wall", "organiser's CPU", "scheduler's CPU"), seconds, strict=True
        ):
            report(f"a sitting of one short game: {what}", 1000 * spent / sittings, "ms")
        report("decoding and storing a ten-hand game", 1e6 * storing(folder / "s.db"), "µs")
