"""Checking the queued uploads in parallel. One table's cores are always kept for games.

The host's trouble never fails an upload. The upload is held, and tried again until the trouble is
over.
"""

import asyncio
from collections import Counter
from collections.abc import Callable
from time import monotonic

from arena.bots.source.entry import Entry
from arena.contest.contest import Contest
from arena.contest.ledger.contents import Upload
from arena.contest.running.jobs import CheckJob, JobProcess, News, pause_after
from arena.errors import ArenaError

_LOOK_S = 0.1
# An idle process is closed after this long, since it would keep its claims on the cache.
_IDLE_S = 10
# So that one slow build does not stop the queue, even with one core to spare.
_FEWEST_CHECKERS = 2


class _Checker:
    """A process that checks uploads. `group` is the number of its group of the site's cores."""

    def __init__(self, group: int, warn: Callable[[str], None]) -> None:
        self.group = group
        self.process = JobProcess(warn)
        self.upload: Upload | None = None


class Checks:
    def __init__(
        self,
        contest: Contest,
        cores: list[list[int]],
        say: Callable[[str], None],
        warn: Callable[[str], None],
    ) -> None:
        self._contest, self._cores, self._say, self._warn = contest, cores, say, warn
        groups = [*range(len(cores) - 1, 0, -1)]
        groups += groups[:1] * (_FEWEST_CHECKERS - len(groups))
        self._checkers = [_Checker(group, warn) for group in groups]
        self._failures: Counter[int] = Counter()
        self._retry_at: dict[int, float] = {}

    @property
    def free_groups(self) -> int:
        """The number of groups of cores, counting from the first, that no check is using."""
        return min((c.group for c in self._checkers if c.upload), default=len(self._cores))

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            for checker in self._checkers:
                tasks.create_task(self._work(checker))

    async def _work(self, checker: _Checker) -> None:
        idle_since = monotonic()
        async with checker.process:
            while True:
                if upload := self._next_for(checker):
                    checker.upload = upload
                    try:
                        await self._deal_with(checker, upload)
                    except (ArenaError, OSError) as error:
                        self._warn(f"Uploads are waiting: {error}")
                        self._put_off(upload)
                    checker.upload, idle_since = None, monotonic()
                    continue
                if monotonic() > idle_since + _IDLE_S:
                    await checker.process.close()
                await asyncio.sleep(_LOOK_S)

    def _next_for(self, checker: _Checker) -> Upload | None:
        """Return the upload that this checker should take next, if any.

        The checkers furthest from the tables are used first.
        """
        contents, before = self._contest.contents, self._checkers[: self._checkers.index(checker)]
        if not contents.checks_uploads or not all(other.upload for other in before):
            return None
        busy, now = {other.upload.name for other in self._checkers if other.upload}, monotonic()
        due = (u for u in contents.queue if self._retry_at.get(u.id, 0) <= now)
        return next((upload for upload in due if upload.name not in busy), None)

    async def _deal_with(self, checker: _Checker, upload: Upload) -> None:
        contest, ledger = self._contest, self._contest.ledger
        with ledger.changing() as change:
            is_due = any(queued.id == upload.id for queued in change.contents.queue)
            if is_due:
                change.begin_check(upload)
        news = await self._check(checker, upload) if is_due else None
        with ledger.changing() as change:
            # The organiser may have rejected it meanwhile, or a later upload begun the final.
            contents = change.contents
            if news and any(
                stored.id == upload.id and stored.is_waiting for stored in contents.uploads
            ):
                if news.done and contents.checks_uploads:
                    change.end_check(upload, news.steps)
                else:
                    change.queue_again(upload, news.trouble)
        contest.refresh()
        if news and news.done:
            verdict = "failed" if any(step.status == "failed" for step in news.steps) else "passed"
            self._say(f"Upload {upload.id}, from {upload.name}, {verdict} its check.")
        elif news:
            self._warn(f"Upload {upload.id}, from {upload.name}, is held. {news.trouble}")
            self._put_off(upload)

    async def _check(self, checker: _Checker, upload: Upload) -> News:
        path = self._contest.ledger.path_of(upload)
        entry = self._contest.tournament.as_hand_in(Entry(upload.name, path))
        job = CheckJob(self._contest.tournament, entry, self._cores[checker.group])
        return await checker.process.run(job)

    def _put_off(self, upload: Upload) -> None:
        self._failures[upload.id] += 1
        self._retry_at[upload.id] = monotonic() + pause_after(self._failures[upload.id])
