"""The scheduler, which follows the ledger, tells the run of each change, and calls the final."""

import asyncio
import shlex
from collections.abc import Callable
from functools import lru_cache
from time import monotonic

import msgspec
from msgspec.structs import replace

from arena.contest.contest import Contest
from arena.contest.deadlines import deadline
from arena.contest.final import copy_house_bots
from arena.contest.ledger.contents import Finalist
from arena.contest.running.checks import Checks
from arena.contest.running.due import due_job
from arena.contest.running.jobs import JobProcess, PlayJob, call, pause_after
from arena.contest.running.turns import Turns
from arena.contest.seeds import seal_final
from arena.errors import ArenaError

_LOOK_S = 0.2
# The run sends a pulse every second, but its plan for a large field may take several.
_SILENCE_S = 60
# A run that has lasted this long has got over the trouble that stopped the last one.
_STEADY_S = 10


class Scheduler:
    """The tasks that keep a served contest going: its checks, practice, games and final.

    `cores` has a group for each of the `tables`, and at least one more.
    """

    def __init__(
        self, contest: Contest, cores: list[list[int]], tables: int, say: Callable[[str], None]
    ) -> None:
        self._contest = contest
        self._cores, self._tables = cores, tables
        self._say = say
        self._warn = lru_cache(maxsize=1000)(say)  # each new attempt would repeat the last one's
        self._checks = Checks(contest, cores, say, self._warn)
        self.turns = Turns(contest, cores, self._warn)
        self._heard_at = monotonic()
        self._started_at = 0.0
        self._failures = 0
        self._last_logged = len(contest.ledger.deeds())

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._checks.run())
            tasks.create_task(self.turns.run())
            tasks.create_task(self._follow_ledger())
            tasks.create_task(self._keep_playing())

    async def _follow_ledger(self) -> None:
        contest, seen = self._contest, None
        while True:
            try:
                contest.refresh()
                if contest.contents is not seen:
                    self._repeat_the_log()
                    seen = contest.contents
                await self._see_to_the_final()
                contest.troubles.pop("storage", None)
            except (ArenaError, OSError) as error:
                self._report("storage", str(error))
                await asyncio.sleep(pause_after(1))
            await asyncio.sleep(_LOOK_S)

    def _repeat_the_log(self) -> None:
        deeds = self._contest.ledger.deeds(after=self._last_logged)
        self._last_logged += len(deeds)
        for deed in reversed(deeds):
            self._say(f"{deed.what} (By {deed.who}.)")

    async def _see_to_the_final(self) -> None:
        contest = self._contest
        facts, ledger = contest.contents.facts, contest.ledger
        if deadline(contest.tournament, contest.contents) and not facts.final_seed_sha256:
            seal_final(contest.tournament, ledger)
        elif contest.is_final_due:
            copies = await call(
                copy_house_bots, contest.tournament, ledger.folder, contest.practice
            )
            contest.begin_final(msgspec.convert(copies, list[Finalist]))
        else:
            contest.admit_late_work()

    def _report(self, part: str, trouble: str) -> None:
        if self._contest.troubles.get(part) != trouble:
            self._say(trouble)
        self._contest.troubles[part] = trouble

    def _due(self) -> PlayJob | None:
        free_groups = min(self._checks.free_groups, self.turns.free_groups)
        return due_job(self._contest, self._cores[: self._tables], free_groups)

    async def _keep_playing(self) -> None:
        contest, has_told = self._contest, False
        while True:
            if contest.phase == "finished" and not has_told:
                command = ["arena", "report", str(contest.final), "--out", "public", "--reveal"]
                self._say(f"To publish the final, with its seed and games: {shlex.join(command)}")
                has_told = True
            if not (job := self._due()):
                contest.troubles.pop("play", None)
                await asyncio.sleep(_LOOK_S)
                continue
            try:
                await self._play(job)
            except (ArenaError, OSError) as error:
                self._failures += 1
                self._report("play", f"Play has stopped, and will be tried again. {error}")
                await asyncio.sleep(pause_after(self._failures))

    async def _play(self, job: PlayJob) -> None:
        """Play until a final is over, or what is due needs another process."""
        sent = [job]
        self._heard_at = self._started_at = monotonic()
        async with JobProcess(self._warn) as process:
            playing = asyncio.create_task(process.run(job, self._hear, self._hear_if_idle))
            try:
                while not (await asyncio.wait([playing], timeout=_LOOK_S))[0]:
                    due = self._due()
                    if not due or (due.out, due.renames) != (job.out, job.renames):
                        return
                    if due != sent[-1] and process.send(replace(due, number=len(sent))):
                        sent.append(due)
                    if monotonic() > self._heard_at + _SILENCE_S:
                        self._report("play", f"Play has not answered for {_SILENCE_S} s.")
            finally:
                self.turns.may_borrow = False
                playing.cancel()
                await asyncio.wait([playing])
        if not (news := playing.result()).done:
            raise ArenaError(news.trouble)
        if final := sent[news.value].final:
            self._contest.end_final(final, sent[news.value].removed)

    def _hear_if_idle(self, is_idle: bool) -> None:
        self.turns.may_borrow = is_idle

    def _hear(self, stalled: str) -> None:
        self._heard_at = monotonic()
        if stalled:
            self._report("play", stalled)
        elif not self._failures or self._heard_at > self._started_at + _STEADY_S:
            self._failures = 0
            if self._contest.troubles.pop("play", None):
                self._say("Play is going on again.")
