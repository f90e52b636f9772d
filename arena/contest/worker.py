"""A job's process: it checks one upload, surveys the house bots, or plays what is unplayed.

It stops when its input ends, which it does however the site ends, `kill -9` included.
"""

import os
import pickle
import signal
import sys
import threading
import time
from contextlib import ExitStack, suppress

import msgspec
from msgspec.structs import replace

from arena.bots.field import ready_field
from arena.contest.jobs import CheckJob, Job, News, PlayJob, SurveyJob
from arena.errors import HostError, InputError
from arena.executors.local.cores import choose_cores
from arena.results.store.reader import open_results
from arena.text import printable
from arena.tournament.formats.swiss import most_rounds
from arena.tournament.play import play_tournament
from arena.tournament.submission import check_under
from arena.views.check import worded
from arena.views.faults import ORGANISER, Reader, reason_text

# A run stops within 2 s of a signal. After this, bots and workers are left to their own lifelines.
_GRACE_S = 5


class _Warnings:
    def update(self, done: int, total: int) -> None:
        """The site reads progress from the results file."""

    def warn(self, message: str) -> None:
        _tell(News(warning=printable(message)))

    def left_out(self, name: str, reason: str) -> None:
        self.warn(f"Not ranked: {name}: {reason}")


def _tell(news: News) -> None:
    with suppress(BrokenPipeError), open(1, "wb", closefd=False) as site:
        site.write(msgspec.json.encode(news) + b"\n")


def _check(job: CheckJob) -> News:
    contest = job.tournament
    with ExitStack() as claims:
        if job.hosting.pin:  # off the tables' cores, so that a build makes no bot late
            (cores,) = choose_cores(1, contest.limits.cores, claims)
            os.sched_setaffinity(0, cores)
        rivals = (path for entry in contest.entries for path in entry.own_paths)
        contest = replace(contest, secrets=(*contest.secrets, *rivals))
        report = check_under(contest, job.entry, warn := _Warnings().warn)
    if isinstance(report.failure, InputError) and report.failure.for_host:
        warn(f"{report.bot}: {report.failure}")
    return News(done=True, steps=worded(report, Reader(report.bot)).steps)


def _play(job: PlayJob) -> News:
    warnings = _Warnings()
    tournament = job.tournament
    if tournament.rounds:  # a field that is still small has room for fewer
        able = ready_field(tournament.entries, tournament.limits, tournament.secrets, warnings.warn)
        tournament = replace(tournament, rounds=min(tournament.rounds, most_rounds(len(able.bots))))
    run = play_tournament(tournament, job.out, job.hosting, warnings, skip_broken=True)
    with open_results(job.out) as results:
        for each in results.setup.unranked:
            warnings.left_out(each.name, reason_text(each, ORGANISER))
    return News(done=run.finished)


def _survey(job: SurveyJob) -> News:
    warnings, tournament = _Warnings(), job.tournament
    field = ready_field(tournament.entries, tournament.limits, tournament.secrets, warnings.warn)
    for name, reason in field.broken.items():
        warnings.left_out(name, str(reason))
    return News(done=True)


def _carry_out(job: Job) -> News:
    if isinstance(job, CheckJob):
        return _check(job)
    return _play(job) if isinstance(job, PlayJob) else _survey(job)


def _stop_with_the_site() -> None:
    os.read(0, 1)
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(_GRACE_S)
    os._exit(1)


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt, EOFError, pickle.UnpicklingError):
        job = pickle.load(sys.stdin.buffer)
        threading.Thread(target=_stop_with_the_site, daemon=True).start()
        try:
            news = _carry_out(job)
        except (InputError, HostError, OSError) as error:
            news = News(trouble=printable(str(error)))
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        _tell(news)


if __name__ == "__main__":
    main()
