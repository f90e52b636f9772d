"""Keeps a contest going: checks each upload, has the field play, and calls the final.

A check and the games go on side by side. A run knows only the field that it started with, so a
new entrant stops it and starts another, which plays what is still unplayed.
"""

import asyncio
import shlex
from collections.abc import Awaitable, Callable
from functools import cache
from itertools import count

from arena.bots.source.entry import Entry
from arena.check.steps import CheckReport, Step
from arena.contest.contest import Contest
from arena.contest.jobs import CheckJob, PlayJob, SurveyJob, run_job
from arena.contest.ledger import Upload
from arena.errors import HostError
from arena.executors.executor import Hosting
from arena.tournament.formats import fewest_entrants

_LOOK_S = 0.2
# Trouble is often brief, as when a killed site's run has yet to let go of the results file.
_RETRY_S = (1, 2, 5, 15, 60)
# After this many, an upload that trips the checker up must stop blocking the queue.
_CHECK_ATTEMPTS = 4


class Scheduler:
    def __init__(self, contest: Contest, hosting: Hosting, say: Callable[[str], None]) -> None:
        self._contest = contest
        self._hosting = hosting
        self._say = say
        self._warn = cache(say)  # every run would repeat the last one's warnings

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._check_uploads())
            tasks.create_task(self._keep_playing())

    async def _check_uploads(self) -> None:
        while not self._contest.final_has_begun:
            try:
                await self._take_a_turn()
            except (HostError, OSError) as error:
                self._warn(f"Uploads are waiting: {error}")
                await _pause(0)

    async def _take_a_turn(self) -> None:
        contest = self._contest
        if upload := contest.ledger.next_to_check():
            contest.ledger.begin_check(upload)
            report = await self._check(upload)
            contest.ledger.end_check(upload, report)
            verdict = "passed" if report.passed else "failed"
            self._say(f"Upload {upload.id}, from {upload.name}, {verdict} its check.")
            contest.gather_field()
        elif contest.phase == "closed":
            contest.begin_final()
            self._say(f"Uploads have closed. The final is being played into {contest.final}.")
        else:
            await asyncio.sleep(_LOOK_S)

    async def _check(self, upload: Upload) -> CheckReport:
        entry = Entry(upload.name, self._contest.ledger.path_of(upload))
        for attempt in range(_CHECK_ATTEMPTS):
            news = await run_job(
                CheckJob(self._contest.tournament, self._hosting, entry), self._warn
            )
            if news.steps:
                return CheckReport(upload.name, news.steps)
            self._warn(f"Upload {upload.id} could not be checked. {news.trouble}")
            await _pause(attempt)
        apology = "The site could not check it. Upload it again, or tell the organiser."
        return CheckReport(upload.name, [Step("is checked", "failed", apology)])

    def _due(self) -> PlayJob:
        return PlayJob(self._contest.field, self._hosting, self._contest.results)

    async def _keep_playing(self) -> None:
        # A run names those that it left out only at its end, and waits for enough entrants.
        house = self._contest.tournament
        if not all(entry.is_sample for entry in house.entries):
            await run_job(SurveyJob(house), self._warn)
        while True:
            job = self._due()
            async with asyncio.TaskGroup() as tasks:
                playing = tasks.create_task(self._play(job))
                while self._due() == job:
                    await asyncio.sleep(_LOOK_S)
                playing.cancel()

    async def _play(self, job: PlayJob) -> None:
        if len(job.tournament.entries) >= fewest_entrants(job.tournament):
            for attempt in count():
                news = await run_job(job, self._warn)
                if news.done:
                    break
                self._warn(f"Play has stopped, and will be tried again. {news.trouble}")
                await _pause(attempt)
        if job.out == self._contest.final:
            self._contest.is_finished = True
            command = shlex.join(["arena", "report", str(job.out), "--out", "public", "--reveal"])
            self._say(f"The final is over. To publish it, with its seed and games: {command}")


def _pause(attempt: int) -> Awaitable[None]:
    return asyncio.sleep(_RETRY_S[min(attempt, len(_RETRY_S) - 1)])
