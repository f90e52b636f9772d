"""A process that does the site's jobs, one after another, until its input ends."""

import os
import pickle
import signal
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue

from arena.bots import cache
from arena.check.steps import CheckReport
from arena.contest.running.jobs import CheckJob, Job, News, PlayJob
from arena.contest.workbench.messages import PracticeJob
from arena.errors import HostError, InputError
from arena.executors.job_pipes import tell
from arena.system import system
from arena.text import printable
from arena.tournament.submission import check_under
from arena.views.check import worded
from arena.views.privacy import Reader

# A run stops within 2 s of a signal. After this, bots and workers are left to their own lifelines.
_GRACE_S = 5


def _warn(message: str) -> None:
    tell(News(warning=printable(message)))


def _check(job: CheckJob) -> News:
    contest = job.tournament
    system.pin(job.cores)  # off the tables' cores, so that a build makes no bot late
    report = check_under(contest.hiding(contest.entries), job.entry, _warn)
    if not report.passed:
        _refuse_to_blame_the_bot(report, job)
    return News(done=True, steps=worded(report, Reader(report.bot)).steps)


def _refuse_to_blame_the_bot(report: CheckReport, job: CheckJob) -> None:
    """Raise HostError if a check failed through the host's trouble.

    A tool that finds no room fails in its own words, so the disks are looked at too.
    """
    failure, path = report.failure, job.entry.path
    if not (path and os.access(path, os.R_OK) and path.stat().st_size):
        raise HostError(f"{path} is missing, empty or closed to the site.")
    for folder in (cache.folder(), Path(tempfile.gettempdir())):
        if folder.is_dir() and cache.is_full(folder):
            raise HostError(f"The disk of {folder} is full.")
    if isinstance(failure, InputError) and failure.for_host:
        _warn(f"{report.bot}: {failure}")


def _carry_out(job: Job, later: "SimpleQueue[Job]") -> News:
    if isinstance(job, CheckJob):
        return _check(job)
    if isinstance(job, PlayJob):
        from arena.contest.running.player import play  # a check has no need of the ratings

        return play(job, later, tell)
    if isinstance(job, PracticeJob):
        from arena.contest.workbench.practising import practise

        practise(job, lambda progress: tell(News(value=progress)), _warn)
        return News(done=True)
    system.give_way(10)
    return News(done=True, value=job.function(*job.arguments))


def _listen(jobs: "SimpleQueue[Job]") -> None:
    with suppress(EOFError, pickle.UnpicklingError), open(0, "rb", closefd=False) as site:
        while True:
            jobs.put(pickle.load(site))
    system.interrupt_main_thread()
    time.sleep(_GRACE_S)
    os._exit(1)


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    jobs: SimpleQueue[Job] = SimpleQueue()
    with suppress(KeyboardInterrupt):
        threading.Thread(target=_listen, args=[jobs], daemon=True).start()
        while True:
            try:
                news = _carry_out(jobs.get(), jobs)
            except (InputError, HostError, OSError) as error:
                news = News(trouble=printable(str(error)))
            tell(news)
    os._exit(0)  # a thread may be in the middle of a read or a build


if __name__ == "__main__":
    main()
