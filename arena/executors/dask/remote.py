"""The tasks that run on a Dask worker. They take and return bytes and plain values."""

import hashlib
import os
import threading
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from queue import SimpleQueue

import msgspec
import trio
from msgspec import Struct

import arena
import protocol
from arena.bots import cache as bot_cache
from arena.bots.bot import Bot
from arena.bots.packages.environments import Environments
from arena.bots.prepare import prepare
from arena.bots.sandbox.confined import open_sandbox
from arena.bots.sandbox.launch import Launch
from arena.bots.sandbox.limits import Limits
from arena.bots.source.snapshot import source_folder
from arena.errors import HostError, InputError
from arena.executors.executor import Deliver
from arena.executors.local.cores import choose_cores
from arena.executors.local.messages import Delivery, Order
from arena.executors.local.worker_process import WorkerProcess
from arena.options import Message, Parts, message_of
from arena.records.fault import Fault
from arena.records.record import GameRecord
from arena.records.terms import Clock
from arena.referee.seating import why_it_wont_start

# A bot that fails to start only now and then must not cost the run a worker.
_GREETINGS = 3


class Brief(Struct):
    bots: list[Bot]
    limits: Limits
    clock: Clock
    secrets: list[bytes]  # in case it shares the organiser's files after all


class Readiness(Struct):
    """A Dask worker's launch for each bot, and the fault of any that won't start, by name."""

    launches: dict[str, Launch]
    failures: dict[str, Fault]
    warnings: list[Parts]


@cache
def version() -> str:
    """Return the release and a digest of all its code, since a checkout may have been edited."""
    folders = [Path(package.__file__ or "").parent for package in (protocol, arena)]
    files = [path for folder in folders for path in sorted(folder.rglob("*.py"))]
    code = b"".join(path.read_bytes() for path in files)
    return f"{arena.__version__} ({hashlib.sha256(code).hexdigest()[:8]})"


def lacking(snapshots: list[str]) -> list[str]:
    for snapshot in snapshots:
        bot_cache.claim(snapshot)
    return [snapshot for snapshot in snapshots if not source_folder(snapshot).is_dir()]


def get_ready(encoded: bytes) -> bytes:
    brief = msgspec.msgpack.decode(encoded, type=Brief)
    ready = Readiness({}, {}, [])

    def warn(text: str) -> None:
        ready.warnings.append(Message(text).parts)

    sandbox = open_sandbox(brief.limits, map(os.fsdecode, brief.secrets), warn)
    environments = Environments(brief.limits, warn)
    for bot in brief.bots:
        try:
            prepared = prepare(bot, sandbox, environments)
        except InputError as error:
            raise HostError(Message(f"{bot.name}: ", message_of(error))) from None
        launch = ready.launches[bot.name] = prepared.launch
        for _ in range(_GREETINGS):
            if not (problem := trio.run(why_it_wont_start, bot.name, launch, brief.clock)):
                break
        if problem:
            ready.failures[bot.name] = problem
    return msgspec.msgpack.encode(ready)


class _RemoteTable:
    """A worker process and its cores, kept warm from one task to the next."""

    def __init__(self, cores: int) -> None:
        self.claims = ExitStack()
        self.worker = WorkerProcess(choose_cores(1, cores, self.claims)[0] if cores else ())
        self.cores = cores
        self.run: str | None = None
        # A worker's pipes belong to one run of trio, which must then outlast the tasks.
        started: SimpleQueue[trio.lowlevel.TrioToken] = SimpleQueue()
        self._closed = trio.Event()
        threading.Thread(target=trio.run, args=(self._stand_by, started), daemon=True).start()
        self._trio = started.get()

    async def _stand_by(self, started: SimpleQueue[trio.lowlevel.TrioToken]) -> None:
        started.put(trio.lowlevel.current_trio_token())
        await self._closed.wait()

    def play(self, order: Order, deliver: Deliver) -> None:
        trio.from_thread.run(self.worker.play, order, deliver, trio_token=self._trio)

    def close(self) -> None:
        trio.from_thread.run(self.worker.close, trio_token=self._trio)
        self._trio.run_sync_soon(self._closed.set)
        self.claims.close()


_tables: list[_RemoteTable] = []
_lock = threading.Lock()


def play(run: str, cores: int, encoded: bytes) -> bytes:
    """Play an encoded `Order`, and return an encoded `Delivery`. `cores` is how many cores to pin
    the table to, or 0."""
    order = msgspec.msgpack.decode(encoded, type=Order)
    with _lock:
        table = next((kept for kept in _tables if not kept.run and kept.cores == cores), None)
        if table is None:
            table = _RemoteTable(cores)
            _tables.append(table)
        table.run = run
    records: list[GameRecord] = []
    try:
        table.play(order, records.extend)
    finally:
        table.run = None
    return msgspec.msgpack.encode(Delivery(records, done=True))


def release(run: str) -> None:
    """End the sittings that a finished run has left, and free the idle tables' cores."""
    with _lock:
        for table in list(_tables):
            if table.run == run:
                table.worker.kill()
            elif table.run is None:
                _tables.remove(table)
                table.close()
