"""A bot at the table: its process, its clock and its faults.

The process starts when it is first asked something. So bots load one at a time, none slowing
another's start-up clock, and a restart in mid-hand is no special case.
"""

import math
from collections.abc import Awaitable, Callable

import msgspec

from arena.bots.sandbox.child import SandboxFailure, Unstartable
from arena.bots.sandbox.launch import Launch
from arena.bots.sandbox.log import Log
from arena.bots.sandbox.stopwatch import FIRST_LAP_S, LAP_S, MOST_PATIENCE, InDoubt, Stopwatch
from arena.errors import HostError
from arena.records.fault import Cause, FaultKind
from arena.records.record import Timing, Trail
from arena.records.terms import Clock
from arena.records.values import Outcomes, packed
from arena.referee.faults import Asked, BotFault
from arena.referee.monitor import Account, Monitor
from arena.referee.pipes import BRIEF_MS, Pipes, Trace
from arena.referee.replies import Flood, bare_move, plain_reply, read_reply
from arena.referee.table import settled
from arena.spades.decisions import Move
from arena.system import monotonic
from protocol.limits import MAX_NOTE_CHARACTERS
from protocol.messages import HELLO, GameEnd, GameStart, MoveReview, Notice, Reply, Request

# Enough for every decision of a hundred hands. It bounds a record's size, however long the game.
MAX_NOTES = 3000
# After an allowed timeout, how long the late reply may take before the bot counts as hung.
_CATCH_UP_S = 2.0
# A bot that has closed a pipe is usually about to exit, and the status is worth quoting.
_EXIT_STATUS_S = 0.25
# Reading the clock delays a bot too. A move was held up if it waited for longer than this, and
# for more than this share of its bill.
_HELD_UP_S, _HELD_UP_SHARE = 0.02, 0.25

_encode_lines = msgspec.json.Encoder().encode_lines


class Seat:
    def __init__(
        self, name: str, launch: Launch, clock: Clock, monitor: Monitor, trace: Trace | None = None
    ) -> None:
        self.name = name
        self.log = Log()
        self.loading_s = 0.0
        self.patience = MOST_PATIENCE
        """How many times its limit the bot may spend in doubt, before `InDoubt` is raised."""
        self.outcomes: Outcomes = {}
        """The outcomes of the latest reply that had any."""
        self.encode: Callable[[list[object]], bytes] = _encode_lines
        self._launch = launch
        self._clock = clock
        self._move_ms = clock.move_ms
        self._brief_ms = min(BRIEF_MS, clock.move_ms)
        self._brief_s = self._brief_ms / 1000
        self._monitor = monitor
        self._trace = trace
        self._pipes: Pipes | None = None
        self._account = Account()
        self._last_id = 0
        self._refresh_at = 0.0
        self._cpu_mark: tuple[float | None, int] = None, 0
        self._outbox: list[object] = []
        self._opening: GameStart | None = None
        self._overdue: Request | None = None
        self._reset()

    def _reset(self) -> None:
        self.thinking_s = self.held_s = 0.0
        self._worst_s = 0.0
        self._decisions = 0
        self._bank_ms = self._clock.bank_ms
        self._trail = Trail()

    def tell(self, notice: Notice) -> None:
        """Queue a notice to go with the next request, which saves a write and a wake-up."""
        if type(notice) is GameStart:
            self._opening = notice
            self._monitor.seated[notice.seat] = self._crowding_s
            self._reset()
        elif type(notice) is GameEnd and self._overdue:
            self.kill()
        if self._pipes or type(notice) is MoveReview:
            self._outbox.append(notice)

    def ask(self, request: Request) -> Move | Awaitable[Move]:
        """Return the bot's move if it answers at once, and otherwise something to await.

        A coroutine for every move would make a quick one cost a twentieth more.
        """
        self._decisions += 1
        pipes = self._pipes
        if pipes is None or not pipes.at_ease:
            return self._ask_when_ready(request)
        return self._put(pipes, request)

    async def _ask_when_ready(self, request: Request) -> Move:
        if self._pipes and self._overdue:
            await self._catch_up(self._pipes, self._overdue)
        return await settled(self._put(self._pipes or await self.start(), request))

    def _put(self, pipes: Pipes, request: Request) -> Move | Awaitable[Move]:
        request.id = self._last_id = self._last_id + 1
        # The request may be a reused one.
        if request.bank_ms != self._bank_ms or not request.time_ms:
            request.time_ms, request.bank_ms = self._move_ms, self._bank_ms
        outbox, encode = self._outbox, self.encode
        outbox.append(request)
        data = encode(outbox)
        outbox.clear()

        started = monotonic()
        if started > self._refresh_at:
            self._refresh_at = pipes.meter.refresh()
            started = monotonic()
        output = pipes.exchange(data)
        spent = monotonic() - started

        if spent >= self._brief_s:
            return self._follow_up(pipes, request, output, started)
        if (move := bare_move(output, request)) is None:
            if (reply := plain_reply(output, request)) is None:
                return self._follow_up(pipes, request, output, started)
            move = reply.move
            if reply.note:
                self._keep_note(reply.note)
        self.thinking_s += spent
        self._account.turns_s += spent
        if spent > self._worst_s:
            self._worst_s = spent
        return move

    async def _follow_up(
        self, pipes: Pipes, request: Request, output: bytes, started: float
    ) -> Move:
        watch = self._stopwatch(pipes, started, self._seconds(request.time_ms + request.bank_ms))
        try:
            reply = await self._reply(pipes, request, output, watch)
        except BotFault as fault:
            if self._decisions == 1 and request.id > 1 and await self._has_left(fault):
                self._decisions = 0  # it exited after the last game, which is allowed
                return await settled(self.ask(request))
            if fault.kind == "timeout" and self._pipes:
                self._overdue = msgspec.structs.replace(request)
                pipes.at_ease = False
            self._bill(watch)
            fault.renumber(self._decisions)
            raise
        self._bill(watch)
        if reply.note:
            self._keep_note(reply.note)
        if reply.values and len(self._trail.values) < MAX_NOTES:
            self._trail.values[self._decisions] = packed(reply.values)
        if reply.outcomes:
            self.outcomes = reply.outcomes
        return reply.move

    async def _has_left(self, fault: BotFault) -> bool:
        """Return whether the fault came of the process exiting, even if it was slow to exit."""
        if fault.kind != "timeout" or not self._pipes:
            return fault.kind == "crash"
        self._pipes.resume()
        if await self._pipes.allow_exit(_CATCH_UP_S) is None:
            return False
        self.kill()
        return True

    def _seconds(self, milliseconds: int) -> float:
        return milliseconds / 1000 if self._clock.enforced else math.inf

    def _stopwatch(self, pipes: Pipes, started: float, limit: float) -> Stopwatch:
        return Stopwatch(pipes.meter, started, limit, self.patience, self._partners_s)

    def _partners_s(self) -> float:
        if not (opening := self._opening):
            return 0
        team, seated = next(t for t in opening.teams if opening.seat in t), self._monitor.seated
        return sum(seated[seat]() for seat in team if seat != opening.seat and seat in seated)

    def _crowding_s(self) -> float:
        """Return the bot's CPU time, or 0 in a sandbox, where it is stopped while others think."""
        pipes = self._pipes
        return (pipes.group.cpu_seconds() or 0) if pipes and not pipes.child.confinement else 0

    def _bill(self, watch: Stopwatch) -> None:
        spent = watch.billed
        if watch.held_s > max(_HELD_UP_S, _HELD_UP_SHARE * spent):
            self.held_s += watch.held_s
        self.thinking_s += spent
        self._worst_s = max(self._worst_s, spent)
        over_ms = int(spent * 1000) - self._move_ms
        if over_ms > 0 and self._bank_ms and self._clock.enforced:
            self._bank_ms = max(0, self._bank_ms - over_ms)
            self._trail.banks[self._decisions + 1] = self._bank_ms

    def _keep_note(self, note: str) -> None:
        if len(self._trail.notes) < MAX_NOTES:
            self._trail.notes[self._decisions] = note[:MAX_NOTE_CHARACTERS]

    async def _reply(self, pipes: Pipes, request: Asked, output: bytes, watch: Stopwatch) -> Reply:
        """Return the bot's reply, by the general path. Raises `BotFault`, and kills the process if
        the fault leaves it useless."""
        try:
            pipes.lines.next_request()
            pipes.lines.feed(output)
            reply = await self._listen(pipes, request, watch)
            if watch.billed > LAP_S / 2:  # long enough to have filled a lot of memory
                self._monitor.inspect(pipes)
            _report_breach(pipes, request)
            return reply
        except Flood as flood:
            watch.stop()
            self.kill()
            raise BotFault("flood", flood.cause, request) from None
        except BotFault as fault:
            if not watch.is_up:
                watch.stop()
            if fault.kind not in ("illegal", "malformed", "timeout") or pipes.unsent:
                self.kill()
            raise
        finally:
            self._account.turns_s += watch.billed
            self._monitor.give_floor(None)
            if self._pipes:
                pipes.settle()

    async def _listen(self, pipes: Pipes, request: Asked, watch: Stopwatch) -> Reply:
        gone_at = math.inf
        while True:
            # The order matters: whatever came before the exit or the deadline is read first.
            now = monotonic()
            is_slow, was_up = now - watch.started >= self._brief_s, watch.is_up
            gone = pipes.closed or (is_slow and pipes.child.exit_status() is not None)
            brief = not is_slow and not pipes.lines.replies
            heard = pipes.collect(self._brief_ms if brief and not gone else 0)
            while pipes.lines.replies and not pipes.unsent:
                line = pipes.lines.replies.popleft()
                if reply := read_reply(line, request):
                    watch.stop()
                    # Check the bill, since a bot's threads can keep us off the core until its reply
                    # is ready.
                    if watch.billed <= watch.limit + FIRST_LAP_S:
                        return reply
                    pipes.lines.replies.appendleft(line)
                    raise self._timeout(request, "silent", None, watch)
            _report_breach(pipes, request)
            if gone:
                gone_at = min(gone_at, now)
                if not heard or was_up or now > gone_at + _EXIT_STATUS_S:
                    raise await self._departure(pipes, request)
            if was_up:
                raise self._silence(pipes, request, watch)
            if not brief:
                self._monitor.give_floor(pipes)
                watch.tick(heard, pipes.group.has_output)
                await pipes.wait(0 if heard or watch.is_up else watch.pause_s())

    async def _departure(self, pipes: Pipes, request: Asked) -> BotFault:
        status = await pipes.allow_exit(_EXIT_STATUS_S)
        _report_breach(pipes, request)
        if pipes.child.sandbox_failed():
            raise SandboxFailure(self.log.ending(1).strip())
        if pipes.child.was_killed_for_memory():
            raise HostError(f"The machine ran out of memory, and killed {self.name}.")
        kind: FaultKind = "startup" if request is HELLO else "crash"
        cause = "exited" if status is not None else pipes.closed or "exited"
        fault = BotFault(kind, cause, request, pipes.lines.last_words(), status=status)
        return fault.add_log(self.log, self._launch)

    def _silence(self, pipes: Pipes, request: Asked, watch: Stopwatch) -> BotFault | InDoubt:
        if watch.is_in_doubt:
            return InDoubt(self.name)
        said = pipes.lines.last_words()
        cause: Cause
        if pipes.unsent:
            cause = "input_unread"
        elif not said:
            cause = "silent"
        elif pipes.lines.partial.strip():
            cause = "no_newline"
        else:
            cause = "no_reply"
        return self._timeout(request, cause, said, watch)

    def _timeout(
        self, request: Asked, cause: Cause, said: str | None, watch: Stopwatch
    ) -> BotFault:
        times = {"cpu_ms": round(watch.cpu_s * 1000), "wait_ms": round(watch.held_s * 1000)}
        if request is HELLO:
            times["limit_ms"] = self._clock.startup_ms
        kind: FaultKind = "startup" if request is HELLO else "timeout"
        return BotFault(kind, cause, request, said, **times).add_log(self.log, self._launch)

    async def _catch_up(self, pipes: Pipes, overdue: Request) -> None:
        """Wait for an overdue reply. A bot that was only late goes on, and one that has hung is
        killed, to be started again."""
        self._overdue = None
        pipes.meter.read()
        watch = self._stopwatch(pipes, monotonic(), _CATCH_UP_S)
        pipes.resume()
        try:
            await self._reply(pipes, overdue, b"", watch)
        except BotFault:
            self.kill()

    async def start(self) -> Pipes:
        """Start the process and wait for its answer to `hello`."""
        try:
            pipes = self._pipes = Pipes(self._launch, self.log, self._brief_ms, self._trace)
        except Unstartable as error:
            raise BotFault("startup", "unstartable", HELLO, error=str(error)) from None
        self._account = self._monitor.watch(pipes)
        self._last_id = 0
        # A judge's notice is about the coming request, so it must reach a process that is new.
        reviews = [notice for notice in self._outbox if type(notice) is MoveReview]
        self._outbox[:] = [self._opening, *reviews] if self._opening else []
        watch = self._stopwatch(pipes, monotonic(), self._seconds(self._clock.startup_ms))
        pipes.send(_encode_lines([HELLO]))
        try:
            await self._reply(pipes, HELLO, b"", watch)
        except BotFault:
            self.kill()
            raise
        self.loading_s += watch.billed
        self._refresh_at = 0.0
        self._cpu_mark = pipes.group.cpu_seconds(), 0
        return pipes

    def report(self) -> tuple[Timing, Trail]:
        if self._pipes:
            self._pipes.collect_log()
        self._trail.log = self.log.take()
        timing = Timing(self._decisions, round(self.thinking_s * 1e6), round(self._worst_s * 1e6))
        return timing, self._trail

    def take_cpu(self) -> tuple[int, int]:
        """Return the microseconds of CPU time used, and the moves asked for, since the bot loaded
        or this was last called."""
        now = self._pipes.group.cpu_seconds() if self._pipes else None
        (before, asked), self._cpu_mark = self._cpu_mark, (now, self._last_id)
        if now is None or before is None or now < before:
            return 0, 0
        return round((now - before) * 1e6), self._last_id - asked

    def rest(self) -> float | None:
        """Stop the bot until `wake`. Return its memory in MB, or None if it is unfit to keep."""
        pipes = self._pipes
        if not pipes or pipes.closed or pipes.unsent or pipes.child.exit_status() is not None:
            return None
        memory_mb = self._monitor.let_rest(pipes)
        return None if pipes.breach else memory_mb

    def wake(self) -> None:
        """End the bot's rest. Its process stays stopped until the next request."""
        self.loading_s = 0.0
        if self._pipes:
            self._monitor.wake(self._pipes)

    @property
    def process_ids(self) -> tuple[int, ...]:
        return self._pipes.group.ids if self._pipes else ()

    def kill(self) -> None:
        if pipes := self._pipes:
            pipes.collect_log()
            self._monitor.release(pipes)
            pipes.child.kill()
        self._pipes = self._overdue = None

    async def close(self, patience_s: float = 0) -> float | None:
        """Deliver the last notices and end the process. Return the time that it took to leave by
        itself, or None if it did not."""
        pipes, self._pipes = self._pipes, None
        if pipes is None:
            return 0
        self._monitor.release(pipes)
        pipes.send(self.encode(self._outbox))
        return await pipes.close(patience_s)


def _report_breach(pipes: Pipes, request: Asked) -> None:
    if pipes.breach:
        kind, cause, facts = pipes.breach
        raise BotFault(kind, cause, request, None, **facts)
