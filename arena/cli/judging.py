"""The code that starts a judge, for the commands that review games."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec.structs import replace

from arena.bots.sandbox.host import usable_cores
from arena.cli.authoring import ready_bot
from arena.cli.output import ProgressBar, say
from arena.course.coaching import judge_class
from arena.errors import InputError
from arena.executors.local.orphans import leaving_no_strays
from arena.results import paths
from arena.results.store.reader import open_results
from arena.review.judgement import JudgeFailed
from arena.review.judging import USUAL_JUDGE, Judge
from arena.review.store import Reviews, open_reviews
from arena.shipped import SAMPLES
from arena.tournament.config.file import loose_tournament
from arena.tournament.config.settings import Overrides, Tournament
from arena.views.faults import AUTHOR, own_fault_text


@contextmanager
def ready_judge(
    settings: Tournament, results: Path, jobs: int | None = None
) -> Iterator[tuple[Reviews, Judge]]:
    """Build the settings' first bot as a judge, and open the file that keeps its judgements."""
    kept: Path | None = paths.reviews_of(results)
    if kept and not os.access(kept if kept.exists() else kept.absolute().parent, os.W_OK):
        say(f"{kept} can't be written, so this work will not be kept.")
        kept = None
    settings = replace(settings, entries=(replace(settings.entries[0], added_files={}),))
    with leaving_no_strays(), open_reviews(kept) as reviews:
        bot, launch = ready_bot(settings, results)
        # The usual judge answers so quickly that it waits half of the time for its next question.
        a_core = 2 if settings.entries[0].is_sample else 1
        processes = jobs or max(1, a_core * usable_cores() // settings.limits.cores)
        try:
            yield reviews, Judge(bot.name, bot.fingerprint, launch, processes)
        except JudgeFailed as failure:
            raise InputError(f"The judge failed: {own_fault_text(failure.fault, AUTHOR)}") from None


def judge_for_feedback(results: Path, entrants: list[str]) -> None:
    """Review some games of each entrant. Marks don't depend on this, so a failure only warns."""
    settings = loose_tournament([str(SAMPLES / USUAL_JUDGE)], Overrides(), say)
    try:
        with (
            open_results(results) as stored,
            ready_judge(settings, results) as (reviews, judge),
            ProgressBar() as progress,
        ):
            judge_class(stored, entrants, reviews, judge, progress.update)
    except InputError as error:
        say(f"The games could not be reviewed, so pages may lack their habits. {error}")
