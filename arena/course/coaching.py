"""Judging a few games of every entrant, so that their feedback can name their habits."""

import math
from collections.abc import Callable, Sequence

from arena.results.store.reader import Results
from arena.review.games import games_of
from arena.review.judging import Judge, Judging
from arena.review.store import Reviews

# Enough to name a student's worst habits, at a few seconds for each student.
GAMES_JUDGED = 12


def judge_class(
    results: Results,
    entrants: Sequence[str],
    reviews: Reviews,
    judge: Judge,
    progress: Callable[[int, int], None],
) -> None:
    """Judge a fair sample of each entrant's games. What was judged before costs no time."""
    samples = (games_of(results.of_entrant(name), name)[:GAMES_JUDGED] for name in entrants)
    judging = Judging(results, reviews, judge)
    if games := [played for sample in samples for played in sample]:
        judging.run(games, math.inf, progress)
    if judging.interrupted:
        raise KeyboardInterrupt
