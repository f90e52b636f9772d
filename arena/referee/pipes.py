"""The pipes to one running bot. No write or read here ever blocks on it."""

import math
from collections.abc import Awaitable, Callable

import trio

from arena.bots.sandbox.launch import Launch
from arena.bots.sandbox.log import Log
from arena.bots.sandbox.meter import Meter
from arena.bots.sandbox.running import start
from arena.bots.sandbox.stopwatch import Stopwatch
from arena.records.fault import Cause, FaultKind
from arena.referee.replies import Lines
from arena.system import monotonic
from protocol.limits import MAX_LINE_BYTES

Trace = Callable[[str, bytes], None]

# Longer than a kernel tick. A shorter timeout makes the kernel reprogram its timer twice, which
# in a virtual machine costs half as much again as the whole round trip.
BRIEF_MS = 10
# Small enough for Python's own allocator. A longer reply takes the general path.
_QUICK_READ = 448
# After end of input, and again after SIGTERM. Ctrl-C must be done within 2 s.
GRACE_S = 0.5


class Pipes:
    def __init__(self, launch: Launch, log: Log, brief_ms: int, trace: Trace | None) -> None:
        self.child = start(launch)
        self.group = group = self.child.group
        self.meter = Meter(group)
        self.lines = Lines(log.add)
        self.unsent = b""
        self.closed: Cause | None = None
        """The cause for a fault, if the bot has closed a pipe. It says which pipe."""
        self.breach: tuple[FaultKind, Cause, dict[str, int]] | None = None
        """A fault and its facts, set by the monitor."""
        self.restrained = False
        """Whether the bot is stopped after each of its turns."""
        self.at_ease = False
        """Whether nothing is pending, so that `exchange` may take its short cut."""
        self._log = log
        self._trace = trace
        self._brief_ms = brief_ms
        self._stopped_at: float | None = None
        self._stopped_s = 0.0
        self._write_some, self._read_some, self._poll = group.write, group.read, group.poll

    def exchange(self, data: bytes) -> bytes:
        """Send a request, and return the output of a bot that answers at once.

        This is the one place where the referee waits outside trio, whose own wait costs more
        than an instant bot's whole move. The caller goes on with `wait` if it must.
        """
        if self.at_ease:
            try:
                sent = self._write_some(data)
            except BrokenPipeError:
                sent = None
            if sent == len(data):
                output = self._read_some(_QUICK_READ)
                if output is None and self._poll(self._brief_ms):
                    output = self._read_some(_QUICK_READ)
                return output or b""
            data = data[sent:]
        self.send(data)
        return b""

    def send(self, data: bytes) -> None:
        if self._trace:
            self._trace(">>", data)
        self.unsent += data
        self._write()
        self.resume()

    def settle(self) -> None:
        """End a turn that took the general path, and decide if the next may take the short cut."""
        if self.restrained:
            self.stop()
        pending = self.unsent or self.lines.replies or self.lines.partial or self.closed
        self.at_ease = not (pending or self._trace or self.breach or self._stopped_at)

    def collect(self, timeout_ms: int = 0) -> bool:
        """Read whatever is waiting, and return whether there was anything. May raise `Flood`."""
        self._write()
        ready = self.group.receive(min(timeout_ms, self._brief_ms), MAX_LINE_BYTES)
        for is_output, data in ready:
            if not is_output:
                self._log.add(data)
            elif data:
                if self._trace:
                    self._trace("<<", data)
                self.lines.feed(data)
            else:
                self.closed = "closed_output"
        return bool(ready)

    def collect_log(self) -> None:
        """Add what is waiting to the log. It makes one read, which takes all that a pipe holds, so
        a bot that never stops writing can't keep us here."""
        self._log.add(self.group.read_log(MAX_LINE_BYTES))

    def _write(self) -> None:
        try:
            if self.unsent:
                self.unsent = self.unsent[self._write_some(self.unsent) or 0 :]
        except BrokenPipeError:
            self.unsent = b""
            self.closed = self.closed or "closed_input"

    async def wait(self, seconds: float) -> None:
        """Wait until there is something to `collect`, or the time is up."""

        async def watch(ready: Callable[[], Awaitable[None]]) -> None:
            await ready()
            nursery.cancel_scope.cancel()

        async with trio.open_nursery() as nursery:
            for ready in self.group.waits(to_write=bool(self.unsent)):
                nursery.start_soon(watch, ready)
            await trio.sleep(seconds)
            nursery.cancel_scope.cancel()

    def stop(self) -> None:
        """Stop the bot. The signal is sent every time, since a bot can have itself continued."""
        self.group.stop()
        self._stopped_at = self._stopped_at or monotonic()
        self.at_ease = False

    def resume(self) -> None:
        if self._stopped_at:
            self._stopped_s = self.stopped_s()
            self._stopped_at = None
            self.group.resume()

    def stopped_s(self) -> float:
        return self._stopped_s + (monotonic() - self._stopped_at if self._stopped_at else 0)

    async def allow_exit(self, seconds: float) -> int | None:
        """Return the bot's exit status, or None if it still runs after `seconds` of its own
        time."""
        self.meter.refresh()
        watch = Stopwatch(self.meter, monotonic(), seconds)
        return await self._await_exit(watch)

    async def _await_exit(self, watch: Stopwatch, most_s: float = math.inf) -> int | None:
        """Read the log until the bot exits, its time is up, or `most_s` of real time passes."""
        deadline, pause = monotonic() + most_s, 0.0005
        while (status := self.child.exit_status()) is None:
            watch.tick()
            if watch.is_up or monotonic() > deadline:
                break
            self.collect_log()
            await trio.sleep(pause)
            pause = min(2 * pause, 0.01)
        self.collect_log()
        return status

    async def close(self, patience_s: float = 0) -> float | None:
        """End the bot by closing its input, then by SIGTERM, then by SIGKILL.

        Returns the time that it was billed for exiting if closing its input was enough, and
        otherwise None.
        """
        try:
            self.meter.refresh()
            watch = Stopwatch(self.meter, monotonic(), patience_s or math.inf)
            self.resume()
            self.unsent = b""
            self.group.close_input()
            if patience_s:  # which Ctrl-C may cut short
                await self._await_exit(watch)
            with trio.CancelScope(shield=True):
                if await self._await_exit(watch, 0 if patience_s else GRACE_S) is not None:
                    return watch.billed
                self.group.ask_to_end()
                await self._await_exit(Stopwatch(self.meter, monotonic(), math.inf), GRACE_S)
            return None
        finally:
            self.child.kill()
