"""The conformance check: does a bot follow the protocol, under these rules, clock and limits?

Play stops at the first fault, which fails one step. Steps not yet shown by then are skipped.
"""

import shlex
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from time import monotonic
from typing import Literal

import msgspec
from msgspec import Struct

from arena.bots.bot import Bot
from arena.bots.field import ready_field
from arena.bots.prepare import Prepared
from arena.bots.sandbox.launch import Launch
from arena.bots.sandbox.limits import Limits
from arena.bots.source.entry import Entry
from arena.bots.toolchains import ARENA_PYTHON
from arena.check import steps
from arena.check.candidate import Candidate
from arena.check.trials import LONG_HANDS, Trial, long_trial, opening_trial, play_trial, trials
from arena.check.unknown_messages import FromTheFuture
from arena.records.record import Fault, FaultKind
from arena.records.terms import Clock
from arena.referee.interrupts import run_interruptibly
from arena.referee.pipes import GRACE_S
from arena.referee.player import BotFault
from arena.referee.seat import Seat
from arena.referee.seating import open_seats
from arena.referee.trace import tracer
from arena.text import count, listing, shorten
from protocol.messages import Rules

Status = Literal["passed", "failed", "skipped"]

# Time enough for any orderly exit on a busy machine. A bot that is still there never meant to go.
EXIT_PATIENCE_S = 10
_STAYS_HERE = "It runs in its virtual environment. A submitted copy gets the same packages anew."


class Step(Struct, frozen=True):
    """A failure's `detail` has several lines, and may quote the bot. A `warning` fails nothing."""

    name: str
    status: Status
    detail: str = ""
    warning: str = ""


class CheckReport(Struct, frozen=True):
    bot: str
    steps: list[Step]

    @property
    def passed(self) -> bool:
        return all(step.status != "failed" for step in self.steps)


def check_bot(
    entry: Entry,
    rules: Rules,
    clock: Clock,
    limits: Limits,
    secrets: Iterable[Path],
    warn: Callable[[str], None],
    trace: bool = False,
) -> CheckReport:
    """No fault is allowed, whatever `limits` says. The clock bounds the time that it takes."""
    field = ready_field([entry], limits, secrets, warn)
    if field.broken:
        return unbuilt(entry.name, field.broken[entry.name], rules)
    bot, prepared = field.bots[entry.name], field.prepared[entry.name]
    notes = field.notes_on(entry.name) + [_STAYS_HERE] * bool(bot.venv)
    examination = _Examination(bot, prepared.launch, rules, clock, trace)
    built = Step(
        steps.BUILDS, "passed", _recipe_text(bot, prepared), shorten(" ".join(notes), 2000)
    )
    examination.found[steps.BUILDS] = built
    run_interruptibly(examination.run)
    return _report(entry.name, examination.found, rules)


def unbuilt(name: str, problem: str, rules: Rules) -> CheckReport:
    return _report(name, {steps.BUILDS: Step(steps.BUILDS, "failed", f"{name}: {problem}")}, rules)


def _report(name: str, found: dict[str, Step], rules: Rules) -> CheckReport:
    names = steps.steps_under(rules)
    return CheckReport(name, [found.get(step) or Step(step, "skipped") for step in names])


def _recipe_text(bot: Bot, prepared: Prepared) -> str:
    """The main file is often inferred, and its author may have meant another."""
    recipe = prepared.recipe
    command = ["python" if word == ARENA_PYTHON else word for word in recipe.command + bot.args]
    command = [word for before, word in pairwise(["", *command]) if "-cp" not in (before, word)]
    packages = [" ".join(each) for each in prepared.packages.items()]
    built = shorten(" && ".join(map(shlex.join, recipe.build)), 60) or "nothing to build"
    parts = [f"with {shorten(listing(packages), 80)}"] if packages else []
    parts += [built, f"runs {shorten(shlex.join(command), 60)}"]
    is_evident = not bot.main or any(Path(bot.main).name in part for part in (*parts, "bot.toml"))
    return "; ".join(parts) + ("" if is_evident else f", from {bot.main}")


class _Examination:
    def __init__(self, bot: Bot, launch: Launch, rules: Rules, clock: Clock, trace: bool) -> None:
        self.found: dict[str, Step] = {}
        self._bot, self._launch, self._rules, self._clock = bot, launch, rules, clock
        self._traces = [tracer(bot.name)] if trace else None

    async def run(self) -> None:
        exits_s: list[float] = []
        # A process for each part, so that nothing but the novelties can fail the second.
        for part in (self._play, self._play_with_novelties):
            bots = [(self._bot.name, self._launch)]
            async with open_seats(bots, self._clock, self._traces) as (seat,):
                if not (await self._greet(seat) and await part(seat)):
                    return None
                # One prompt exit is enough, since a busy machine can delay the other.
                is_last_chance = part == self._play_with_novelties and not exits_s
                began = monotonic()
                if await seat.close(EXIT_PATIENCE_S if is_last_chance else 0):
                    exits_s.append(monotonic() - began)
        if not exits_s:
            problem = (
                f"{self._bot.name} kept running for {EXIT_PATIENCE_S} s after its input was closed."
            )
            return self._fail(steps.EXITS, problem)
        slow = (
            f"It took {min(exits_s):.1f} s to exit. A tournament stops it after {GRACE_S} s, which "
            "loses it no game, but may cut its log short."
        )
        self.found[steps.EXITS] = Step(steps.EXITS, "passed", "", slow * (min(exits_s) > GRACE_S))

    async def _greet(self, seat: Seat) -> bool:
        began = monotonic()
        try:
            await seat.start()
        except BotFault as fault:
            waited = self._clock.enforced and monotonic() - began >= self._clock.startup_ms / 1000
            ran = waited or fault.reply is not None or fault.kind not in ("startup", "memory")
            if ran:
                self._pass(steps.STARTS)
            step = steps.HELLO if ran else steps.STARTS
            kind = "crash" if fault.kind == "startup" and not waited else fault.kind
            self._fail(step, f"{seat.name} {fault.problem}", kind, fault.request, fault.reply)
            return False
        self._pass(steps.STARTS, "in the sandbox" if self._launch.confinement else "")
        self._pass(steps.HELLO, f"in {seat.loading_s * 1000:,.0f} ms")
        return True

    async def _play(self, seat: Seat) -> bool:
        bot = Candidate(seat, self._clock.bank_ms)
        for trial in self._trials(bot):
            if fault := await play_trial(trial, bot):
                break
        for step, number in bot.answered.items():
            self._pass(step, count(number, "time"))
        if fault:
            step = steps.step_to_blame(fault.kind, bool(fault.reply), bot.due, bot.answered)
            self._fail_for(step, fault)
            return False
        self._pass(steps.GAMES, f"{count(bot.games, 'game')}, {count(bot.hands, 'hand')}")
        if self._clock.enforced:
            self._pass(steps.TIME, self._timing(bot))
        return True

    def _trials(self, bot: Candidate) -> Iterator[Trial]:
        """Only a game that is not cut short can show whether a falling bank will last."""
        yield from trials(self._rules)
        if self._clock.bank_ms - bot.least_bank_ms > self._clock.bank_ms / LONG_HANDS:
            yield long_trial(self._rules)

    async def _play_with_novelties(self, seat: Seat) -> bool:
        if fault := await play_trial(opening_trial(self._rules), FromTheFuture(seat)):
            self._fail_for(steps.UNKNOWN, fault)
            return False
        self._pass(steps.UNKNOWN)
        return True

    def _timing(self, bot: Candidate) -> str:
        clock = self._clock
        text = f"slowest move {bot.worst_ms:,.1f} ms of {clock.move_ms:,}"
        if bot.least_bank_ms < clock.bank_ms:
            text += f"; its bank fell from {clock.bank_ms:,} ms to {bot.least_bank_ms:,}"
        return text

    def _pass(self, step: str, detail: str = "") -> None:
        self.found.setdefault(step, Step(step, "passed", detail))

    def _fail_for(self, step: str, fault: Fault) -> None:
        self._fail(step, fault.detail, fault.kind, fault.request, fault.reply)

    def _fail(
        self,
        step: str,
        problem: str,
        kind: FaultKind | None = None,
        sent: object = None,
        reply: str | None = None,
    ) -> None:
        lines = [problem]
        if sent:
            lines += [f">> {msgspec.json.encode(sent).decode()}", f"<< {reply or '(nothing)'}"]
        lines.append(f"Likely fix: {steps.likely_fix(step, kind, reply)}")
        self.found[step] = Step(step, "failed", "\n".join(lines))
