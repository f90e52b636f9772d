"""The parent's side of a worker. Every executor plays through one of these."""

import subprocess
import sys
from collections.abc import Sequence

import msgspec
import trio

from arena.bots.sandbox.child import describe_exit
from arena.errors import HostError, cannot_start
from arena.executors.executor import Deliver, WorkerLost
from arena.executors.local.messages import Delivery, Order, frame, receive
from arena.system import system

# Longer than a worker takes to end stubborn bots, and within the 2 s that Ctrl-C may take.
_EXIT_S = 1.3

_decode = msgspec.msgpack.Decoder(Delivery).decode


class WorkerProcess:
    """A worker process, which starts when first needed and again after it is lost. It can be used
    from only one `trio.run`."""

    def __init__(self, cores: Sequence[int] = ()) -> None:
        self._cores = cores
        self._process: trio.Process | None = None

    async def play(self, order: Order, deliver: Deliver) -> None:
        process = self._process = self._process or await self._start()
        assert process.stdin and process.stdout
        try:
            await process.stdin.send_all(frame(order))
            while True:
                delivery: Delivery = await receive(process.stdout.receive_some, _decode)
                deliver(delivery.records)
                if delivery.trouble:
                    raise HostError(delivery.trouble)
                if delivery.done:
                    return
        except (EOFError, trio.BrokenResourceError):
            await self.close()
            raise WorkerLost(f"A worker {describe_exit(process.returncode or 0)}.") from None

    async def _start(self) -> trio.Process:
        # -P keeps a contestant's protocol.py in the working folder from being imported. Ctrl-C
        # must not reach bots, whose deaths would look like crashes.
        command = [sys.executable, "-P", "-m", "arena.executors.local.worker"]
        try:
            return await trio.lowlevel.open_process(
                [*command, *map(str, self._cores)],
                stdin=subprocess.PIPE, stdout=subprocess.PIPE, **system.apart(),
            )  # fmt: skip
        except OSError as error:
            raise cannot_start("a worker", error) from None
        except RuntimeError:  # trio starts it from a thread, and the limit counts those too
            raise cannot_start("a worker", BlockingIOError()) from None

    def kill(self) -> None:
        """Kill the worker, from any thread. Its bots end with it, and `play` raises
        `WorkerLost`."""
        if process := self._process:
            process.kill()

    async def close(self) -> None:
        process, self._process = self._process, None
        if process is None:
            return
        assert process.stdin and process.stdout
        with trio.CancelScope(shield=True):
            await process.stdin.aclose()
            await process.stdout.aclose()
            with trio.move_on_after(_EXIT_S):
                await process.wait()
            process.kill()
            await process.wait()
