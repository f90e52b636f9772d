"""The check: does a bot follow the protocol, under these rules, clock and limits?

Play stops at the first fault, which fails one step. Steps not yet shown by then are skipped.
"""

import shlex
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from pathlib import Path

from msgspec.structs import replace

from arena.bots.bot import Bot
from arena.bots.field import ready_field
from arena.bots.prepare import Prepared
from arena.bots.sandbox.launch import Launch
from arena.bots.sandbox.limits import Limits
from arena.bots.source.entry import Entry
from arena.bots.toolchains import ARENA_PYTHON
from arena.check import steps
from arena.check.players import Watched, encode_with_unknowns, widened
from arena.check.steps import CheckReport, Step
from arena.check.trials import LONG_HANDS, Trial, long_trial, opening_trial, play_trial, trials
from arena.records.fault import Fault
from arena.records.terms import Clock
from arena.referee.doubt import beyond_doubt
from arena.referee.faults import BotFault
from arena.referee.pipes import GRACE_S
from arena.referee.seat import Seat
from arena.referee.seating import open_seats
from arena.referee.tasks import run_interruptibly
from arena.referee.trace import tracer
from arena.spades.rules import Rules
from arena.text import count, listing, shorten

_STAYS_HERE = "It runs in its virtual environment. A submitted copy gets the same packages anew."


def check_bot(
    entry: Entry,
    rules: Rules,
    clock: Clock,
    limits: Limits,
    secrets: Iterable[Path],
    warn: Callable[[str], None],
    trace: bool = False,
) -> CheckReport:
    """Build and check a bot, and return the report.

    No fault is allowed, whatever `limits` says. The clock bounds the time that the check takes.
    """
    field = ready_field([entry], limits, secrets, warn)
    if field.broken:
        return steps.unbuilt(entry.name, rules, field.broken[entry.name])
    bot, prepared = field.bots[entry.name], field.prepared[entry.name]
    notes = field.notes_on(entry.name)
    if bot.venv:
        notes.append(_STAYS_HERE)
    examination = _Examination(bot, prepared.launch, rules, clock, trace)
    built = Step(
        steps.BUILDS, "passed", _recipe_text(bot, prepared), shorten(" ".join(notes), 2000)
    )
    examination.found[steps.BUILDS] = built
    run_interruptibly(examination.run)
    return steps.report_of(entry.name, rules, examination.found, examination.fault)


def _recipe_text(bot: Bot, prepared: Prepared) -> str:
    """Describe how the bot is built and run. This names the main file, since that is often
    inferred, and the author may have meant another."""
    recipe = prepared.recipe
    command = ["python" if word == ARENA_PYTHON else word for word in recipe.command + bot.args]
    command = [word for before, word in pairwise(["", *command]) if "-cp" not in (before, word)]
    packages = [" ".join(package) for package in prepared.packages.items()]
    built = shorten(" && ".join(map(shlex.join, recipe.build)), 60) or "nothing to build"
    parts = [f"with {shorten(listing(packages), 80)}"] if packages else []
    parts += [built, f"runs {shorten(shlex.join(command), 60)}"]
    is_evident = not bot.main or any(Path(bot.main).name in part for part in (*parts, "bot.toml"))
    return "; ".join(parts) + ("" if is_evident else f", from {bot.main}")


class _Examination:
    def __init__(self, bot: Bot, launch: Launch, rules: Rules, clock: Clock, trace: bool) -> None:
        self.found: dict[str, Step] = {}
        self.fault: Fault | None = None
        self._bot, self._launch, self._rules, self._clock = bot, launch, rules, clock
        self._traces = [tracer(bot.name)] if trace else None

    async def run(self) -> None:
        await beyond_doubt(self._examine)

    async def _examine(self, patience: int) -> None:
        self.found = {steps.BUILDS: self.found[steps.BUILDS]}
        exits_s: list[float] = []
        # A process for each part, so that nothing but the unknown messages can fail the second.
        for part in (self._play, self._play_with_unknown_messages):
            bots = [(self._bot.name, self._launch)]
            async with open_seats(bots, self._clock, self._traces) as (seat,):
                seat.patience = patience
                if not (await self._greet(seat) and await part(seat)):
                    return None
                # One prompt exit is enough, since a busy machine can delay the other.
                is_last_chance = part == self._play_with_unknown_messages and not exits_s
                exit_s = await seat.close(steps.EXIT_PATIENCE_S if is_last_chance else 0)
                if exit_s is not None:
                    exits_s.append(exit_s)
        if not exits_s:
            return self._fail(steps.EXITS, None)
        warning = ""
        if min(exits_s) > GRACE_S:
            warning = (
                f"It took {min(exits_s):.1f} s to exit. A tournament stops it after {GRACE_S} s, "
                "which loses it no game, but may cut its log short."
            )
        self.found[steps.EXITS] = Step(steps.EXITS, "passed", "", warning)

    async def _greet(self, seat: Seat) -> bool:
        try:
            await seat.start()
        except BotFault as fault:
            has_left = fault.kind in ("startup", "memory") and not fault.facts.limit_ms
            ran = fault.reply is not None or not has_left
            if ran:
                self._pass(steps.STARTS)
            self._fail(steps.HELLO if ran else steps.STARTS, fault.as_fault(seat.name))
            return False
        self._pass(steps.STARTS, "in the sandbox" if self._launch.confinement else "")
        self._pass(steps.HELLO, f"in {seat.loading_s * 1000:,.0f} ms")
        return True

    async def _play(self, seat: Seat) -> bool:
        bot = Watched(seat, self._clock.bank_ms)
        for trial in self._trials(bot):
            if fault := await play_trial(trial, bot):
                break
        for step, number in bot.answered.items():
            self._pass(step, count(number, "time"))
        if fault:
            self._fail(steps.step_to_blame(fault, *bot.due, bot.answered), fault)
            return False
        games, hands = bot.notices["game_end"], bot.notices["hand_end"]
        self._pass(steps.GAMES, f"{count(games, 'game')}, {count(hands, 'hand')}")
        if self._clock.enforced:
            self._pass(steps.TIME, self._timing(bot))
        return True

    def _trials(self, bot: Watched) -> Iterator[Trial]:
        """Yield the usual trials, and a full-length game too if the bot's bank is falling. Only a
        game that is not cut short can show whether the bank will last."""
        yield from trials(self._rules)
        if self._clock.bank_ms - bot.least_bank_ms > self._clock.bank_ms / LONG_HANDS:
            yield long_trial(self._rules)

    async def _play_with_unknown_messages(self, seat: Seat) -> bool:
        seat.encode = encode_with_unknowns
        if fault := await play_trial(opening_trial(self._rules), seat):
            self._fail(steps.UNKNOWN, replace(fault, request=widened(fault.request)))
            return False
        self._pass(steps.UNKNOWN)
        return True

    def _timing(self, bot: Watched) -> str:
        clock = self._clock
        text = f"slowest move {bot.worst_ms:,.1f} ms of {clock.move_ms:,}"
        if bot.least_bank_ms < clock.bank_ms:
            text += f"; its bank fell from {clock.bank_ms:,} ms to {bot.least_bank_ms:,}"
        return text

    def _pass(self, step: str, detail: str = "") -> None:
        self.found.setdefault(step, Step(step, "passed", detail))

    def _fail(self, step: str, fault: Fault | None) -> None:
        self.found[step], self.fault = Step(step, "failed"), fault
