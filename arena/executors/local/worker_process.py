"""The parent's side of a worker. Every executor plays through one of these."""

import os
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress

import msgspec
import trio

from arena.bots.sandbox.child import describe_exit
from arena.errors import HostError, cannot_start
from arena.executors.executor import Deliver, WorkerLost
from arena.executors.local.messages import Delivery, Order, frame, receive

# Longer than a worker takes to end stubborn bots, and within the 2 s that Ctrl-C may take.
_EXIT_S = 1.3

_decode = msgspec.msgpack.Decoder(Delivery).decode


class WorkerProcess:
    """Starts when first needed, and again after it is lost."""

    def __init__(self, cores: Sequence[int] = ()) -> None:
        self._cores = cores
        self._process: subprocess.Popen[bytes] | None = None

    async def play(self, order: Order, deliver: Deliver) -> None:
        process = self._process = self._process or self._start()
        assert process.stdin and process.stdout
        try:
            unsent = frame(order)
            while unsent:
                await trio.lowlevel.wait_writable(process.stdin)
                unsent = unsent[process.stdin.write(unsent) or 0 :]
            while True:
                await trio.lowlevel.checkpoint()
                delivery: Delivery = await receive(process.stdout.fileno(), _decode)
                deliver(delivery.records)
                if delivery.trouble:
                    raise HostError(delivery.trouble)
                if delivery.done:
                    return
        except (EOFError, BrokenPipeError):
            await self.close()
            raise WorkerLost(f"A worker {describe_exit(process.returncode)}.") from None

    def _start(self) -> "subprocess.Popen[bytes]":
        # -P keeps a contestant's protocol.py in the working folder from being imported. A session
        # of its own keeps Ctrl-C from reaching bots, whose deaths would look like crashes.
        command = [
            sys.executable,
            "-P",
            "-m",
            "arena.executors.local.worker",
            *map(str, self._cores),
        ]
        try:
            process = subprocess.Popen(
                command, bufsize=0, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                start_new_session=True,
            )  # fmt: skip
        except OSError as error:
            raise cannot_start("a worker", error) from None
        assert process.stdin and process.stdout
        os.set_blocking(process.stdin.fileno(), False)
        os.set_blocking(process.stdout.fileno(), False)
        return process

    def kill(self) -> None:
        """From any thread. Its bots end with it, and `play` raises `WorkerLost`."""
        if process := self._process:
            process.kill()

    async def close(self) -> None:
        process, self._process = self._process, None
        if process is None:
            return
        assert process.stdin and process.stdout
        with suppress(OSError):
            process.stdin.close()
        process.stdout.close()
        with trio.move_on_after(_EXIT_S, shield=True):
            while process.poll() is None:
                await trio.sleep(0.002)
        process.kill()
        process.wait()
