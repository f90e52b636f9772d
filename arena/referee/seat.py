"""A bot at the table: its process, its clock and its faults.

The process starts when it is first asked something. So bots load one at a time, none slowing
another's start-up clock, and a restart in mid-hand is no special case.
"""

import math
from collections.abc import Callable
from time import monotonic
from typing import Any, Literal

import msgspec

from arena.bots.sandbox.child import SandboxFailure, Unstartable
from arena.bots.sandbox.launch import Launch
from arena.bots.sandbox.log import Log
from arena.errors import HostError
from arena.records.moves import MOVE_CODES
from arena.records.record import Timing, Trail
from arena.records.terms import Clock
from arena.referee import faults
from arena.referee.clock import LAP_S, Stopwatch
from arena.referee.monitor import Account, Warden
from arena.referee.pipes import BRIEF_MS, Link, Trace
from arena.referee.player import BotFault
from arena.referee.replies import Flood, read_reply
from arena.spades.decisions import moment
from protocol import VERSION
from protocol.limits import MAX_NOTE_CHARACTERS
from protocol.messages import GameEnd, GameStart, Hello, Move, Notice, Reply, Request

# Every decision of a hundred hands. It bounds a record, however long the game.
MAX_NOTES = 3000
# After an allowed timeout, how long the late reply may take before the bot counts as hung.
_CATCH_UP_S = 2.0
# A bot that has closed a pipe is usually about to exit, and the status is worth quoting.
_EXIT_STATUS_S = 0.25


# Anything unusual fails to decode as this, and goes to `read_reply`. Listing the moves makes the
# decoder return our own strings, which compare by identity and are already hashed.
_KnownMove = Literal.__getitem__(tuple(MOVE_CODES))
_PlainReply: Any = msgspec.defstruct(
    "PlainReply", [("move", _KnownMove)], bases=(Reply,), forbid_unknown_fields=True
)

_encode_lines = msgspec.json.Encoder().encode_lines
_decode_plain: Callable[[bytes], Reply] = msgspec.json.Decoder(_PlainReply).decode


class Seat:
    def __init__(
        self, name: str, launch: Launch, clock: Clock, warden: Warden, trace: Trace | None = None
    ) -> None:
        self.name = name
        self.log = Log()
        self.loading_s = 0.0
        self._launch = launch
        self._clock = clock
        self._move_ms = clock.move_ms
        self._brief_ms = min(BRIEF_MS, clock.move_ms)
        self._brief_s = self._brief_ms / 1000
        self._warden = warden
        self._trace = trace
        self._link: Link | None = None
        self._account = Account()
        self._last_id = 0
        self._outbox: list[object] = []
        self._opening: GameStart | None = None
        self._overdue: Request | None = None
        self._reset()

    def _reset(self) -> None:
        self.thinking_s = 0.0
        self._worst_s = 0.0
        self._decisions = 0
        self._bank_ms = self._clock.bank_ms
        self._trail = Trail()

    def tell(self, notice: Notice) -> None:
        """Notices travel with the next request, which saves a write and a wake-up each."""
        if type(notice) is GameStart:
            self._opening = notice
            self._reset()
        elif type(notice) is GameEnd and self._overdue:
            self._kill()
        if self._link:
            self._outbox.append(notice)

    async def ask(self, request: Request) -> Move:
        self._decisions += 1
        link = self._link
        if link is None or not link.at_ease:
            link = await self._ready(request)
        request.id = self._last_id = self._last_id + 1
        request.time_ms = self._move_ms
        request.bank_ms = self._bank_ms
        outbox = self._outbox
        outbox.append(request)
        data = _encode_lines(outbox)
        outbox.clear()

        started = monotonic()
        output = link.exchange(data)
        spent = monotonic() - started

        # The short cut: one plain, legal, prompt reply on a line of its own.
        try:
            reply = _decode_plain(output)
        except (ValueError, msgspec.DecodeError):
            return await self._follow_up(link, request, output, started)
        move = reply.move
        if not (
            reply.id == request.id
            and move in request.legal
            and spent < self._brief_s
            and output.find(10) == len(output) - 1
        ):
            return await self._follow_up(link, request, output, started)
        self.thinking_s += spent
        self._account.turns_s += spent
        if spent > self._worst_s:
            self._worst_s = spent
        if reply.note:
            self._keep_note(reply.note)
        return move

    async def _follow_up(self, link: Link, request: Request, output: bytes, started: float) -> Move:
        watch = Stopwatch(started)
        allowed_ms = request.time_ms + request.bank_ms
        try:
            reply = await self._reply(link, request, output, watch, self._seconds(allowed_ms))
        except BotFault as fault:
            if self._decisions == 1 and request.id > 1 and await self._has_left(fault):
                self._decisions = 0  # it left after the last game, as it may
                return await self.ask(request)
            if fault.kind == "timeout" and self._link:
                self._overdue = msgspec.structs.replace(request)
                link.at_ease = False
            self._bill(watch.billed)
            fault.renumber(self._decisions)
            raise
        self._bill(watch.billed)
        if reply.note:
            self._keep_note(reply.note)
        return reply.move

    async def _has_left(self, fault: BotFault) -> bool:
        """Whether the process has exited, or was only slow to."""
        if fault.kind != "timeout" or not self._link:
            return fault.kind == "crash"
        self._link.resume()
        if await self._link.await_exit(_CATCH_UP_S) is None:
            return False
        self._kill()
        return True

    def _seconds(self, milliseconds: int) -> float:
        return milliseconds / 1000 if self._clock.enforced else math.inf

    def _bill(self, spent: float) -> None:
        self.thinking_s += spent
        self._worst_s = max(self._worst_s, spent)
        over_ms = int(spent * 1000) - self._move_ms
        if over_ms > 0 and self._bank_ms and self._clock.enforced:
            self._bank_ms = max(0, self._bank_ms - over_ms)
            self._trail.banks[self._decisions + 1] = self._bank_ms

    def _keep_note(self, note: str) -> None:
        if len(self._trail.notes) < MAX_NOTES:
            self._trail.notes[self._decisions] = note[:MAX_NOTE_CHARACTERS]

    async def _reply(
        self, link: Link, request: Request | Hello, output: bytes, watch: Stopwatch, limit: float
    ) -> Reply:
        """The general path. After a fault that leaves the process useless, it is gone."""
        try:
            link.lines.next_request()
            link.lines.feed(output)
            reply = await self._listen(link, request, watch, limit)
            if watch.billed > LAP_S / 2:  # long enough to have filled a lot of memory
                self._warden.inspect(link)
            _report_breach(link, request)
            return reply
        except Flood as flood:
            self._kill()
            problem = (
                f"printed {flood} {moment(request)}. Standard output is for replies: "
                "log to standard error."
            )
            raise BotFault("flood", problem, request) from None
        except BotFault as fault:
            if fault.kind not in ("illegal", "malformed", "timeout") or link.unsent:
                self._kill()
            raise
        finally:
            self._account.turns_s += watch.billed
            self._warden.give_floor(None)
            if self._link:
                link.settle()

    async def _listen(
        self, link: Link, request: Request | Hello, watch: Stopwatch, limit: float
    ) -> Reply:
        while True:
            # The order matters: whatever came before the exit or the deadline is read first.
            spent = watch.read()
            gone = link.closed or (spent > self._brief_s and link.child.exit_status() is not None)
            brief = spent < self._brief_s and not link.lines.replies
            heard = link.collect(self._brief_ms if brief and not gone else 0)
            while link.lines.replies and not link.unsent:
                watch.read()
                if reply := read_reply(link.lines.replies.popleft(), request):
                    return reply
            _report_breach(link, request)
            if gone and (not heard or watch.read() > spent + _EXIT_STATUS_S or spent >= limit):
                raise await self._departure(link, request)
            if spent >= limit:
                raise faults.silence(request, link, self._clock, self._launch, self.log)
            if not brief:
                self._warden.give_floor(link)
                await link.wait(0 if heard else min(LAP_S, limit - spent))

    async def _departure(self, link: Link, request: Request | Hello) -> BotFault:
        status = await link.await_exit(_EXIT_STATUS_S)
        _report_breach(link, request)
        if link.child.sandbox_failed():
            raise SandboxFailure(self.log.ending(1).strip())
        if link.child.was_killed_for_memory():
            raise HostError(f"The machine ran out of memory, and killed {self.name}.")
        return faults.departure(request, link, status, self._launch, self.log)

    async def _ready(self, request: Request) -> Link:
        if self._link and self._overdue:
            await self._catch_up(self._link, self._overdue)
        return self._link or await self.start()

    async def _catch_up(self, link: Link, overdue: Request) -> None:
        """A bot that was only late goes on. One that has hung is replaced."""
        self._overdue = None
        link.resume()
        try:
            await self._reply(link, overdue, b"", Stopwatch(monotonic()), _CATCH_UP_S)
        except BotFault:
            self._kill()

    async def start(self) -> Link:
        """Start the process and wait for its answer to `hello`."""
        hello = Hello(0, VERSION, ["ready"])
        try:
            link = self._link = Link(self._launch, self.log, self._brief_ms, self._trace)
        except Unstartable as error:
            raise BotFault("startup", f"could not be started: {error}.", hello) from None
        self._account = self._warden.watch(link)
        self._last_id = 0
        self._outbox[:] = [self._opening] if self._opening else []
        watch = Stopwatch(monotonic())
        link.send(_encode_lines([hello]))
        try:
            await self._reply(link, hello, b"", watch, self._seconds(self._clock.startup_ms))
        except BotFault:
            self._kill()
            raise
        self.loading_s += watch.billed
        return link

    def report(self) -> tuple[Timing, Trail]:
        if self._link:
            self._link.collect_log()
        self._trail.log = self.log.take()
        timing = Timing(self._decisions, round(self.thinking_s * 1e6), round(self._worst_s * 1e6))
        return timing, self._trail

    def _kill(self) -> None:
        if link := self._link:
            link.collect_log()
            self._warden.release(link)
            link.child.kill()
        self._link = self._overdue = None

    async def close(self, patience_s: float = 0) -> bool:
        """Deliver the last notices and end the process. Returns whether it left by itself."""
        link, self._link = self._link, None
        if link is None:
            return True
        self._warden.release(link)
        link.send(_encode_lines(self._outbox))
        return await link.close(patience_s)


def _report_breach(link: Link, request: Request | Hello) -> None:
    if link.breach:
        kind, problem = link.breach
        raise BotFault(kind, f"{problem}, {moment(request)}.", request)
