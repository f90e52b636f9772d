"""The changes between the reviews of two versions of a bot. The fields are the public JSON."""

import math
from typing import Literal

from msgspec import Struct

from arena.review.findings import is_habit
from arena.review.losses import Losses, Test
from arena.review.summary import Review


class Change(Struct):
    """The loss `before` and `after`. A `habit` of None stands for the whole loss."""

    habit: str | None
    before: float
    after: float
    change_low: float | None
    change_high: float | None
    verdict: Literal["better", "worse", "unclear"]


class Changes(Struct):
    before: Review
    after: Review
    changes: list[Change]


def changes_between(reviews: list[Review], losses: list[Losses]) -> Changes:
    """Compare the whole loss, and each habit that either review names. Both lists have the earlier
    version first."""
    if not all(version.hands for version in losses):
        return Changes(reviews[0], reviews[1], [])
    names = dict.fromkeys(finding.habit for review in reviews for finding in review.habits)
    changes = [_change(name, is_habit(name), losses) for name in names]
    return Changes(reviews[0], reviews[1], [*changes, _change(None, lambda _: True, losses)])


def _change(habit: str | None, test: Test, losses: list[Losses]) -> Change:
    before, after = (version.of(test) for version in losses)
    old, new = before.bounded()[0], after.bounded()[0]
    doubt = math.hypot(before.doubt, after.doubt)
    if math.isinf(doubt):
        return Change(habit, old, new, None, None, "unclear")
    low, high = round(new - old - doubt, 5), round(new - old + doubt, 5)
    return Change(
        habit, old, new, low, high, "better" if high < 0 else "worse" if low > 0 else "unclear"
    )
