"""The habits that the evidence supports, and the sentences that describe them."""

from statistics import fmean

from msgspec import Struct

from arena.review.counts import Counts
from arena.review.habits import HABITS, Habit
from arena.review.losses import Loss, Losses, Test
from arena.review.mistakes import Mistake

MOST_HABITS, _EXAMPLES = 5, 3
# About twenty habits are tried at once, so a 95% interval alone would often name one by chance.
# A habit's loss must exceed its doubt by this factor, and by this share of a win.
_SURE_ENOUGH, _LEAST_LOSS = 1.2, 0.001
# A count is quoted as evidence only if it had at least this many chances.
_LEAST_CHANCES = 8


class Finding(Struct):
    """A habit of the bot's. `as_costly_as` names any others that can't be ranked against it."""

    habit: str
    sentence: str
    remedy: str
    loss: float
    loss_low: float | None
    loss_high: float | None
    as_costly_as: list[str]
    examples: list[Mistake]


def is_habit(name: str) -> Test:
    return lambda judgement: judgement.habit == name


def findings_of(
    losses: Losses, counts: Counts, mistakes: list[Mistake], only: str | None = None
) -> list[Finding]:
    """Return the costliest habits that are beyond doubt, or `only` that one if it is.
    `mistakes` go from the costliest down."""
    # A judge that does no better than the bot over all its moves is in no place to teach it.
    if not only and not _is_beyond_doubt(losses.of(lambda _: True)):
        return []
    proven = {mistake.habit for mistake in mistakes}
    names = [name for name in HABITS if name in proven and only in (None, name)]
    measured = {name: losses.of(is_habit(name)) for name in names}
    named = sorted(
        (name for name, loss in measured.items() if _is_beyond_doubt(loss)),
        key=lambda name: -measured[name].value,
    )[:MOST_HABITS]
    return [
        Finding(
            name,
            _sentence(HABITS[name], measured[name], losses, counts),
            HABITS[name].remedy_under(counts.rules),
            *measured[name].bounded(),
            [other for other in named if other != name and _are_close(losses, name, other)],
            _examples(HABITS[name], mistakes),
        )
        for name in named
    ]


def _examples(habit: Habit, mistakes: list[Mistake]) -> list[Mistake]:
    """Return a habit's costliest mistakes. Those that spoil its usual outcome come first."""
    own = [mistake for mistake in mistakes if mistake.habit == habit.name]
    return sorted(own, key=lambda mistake: mistake.outcome != habit.outcome)[:_EXAMPLES]


def _is_beyond_doubt(loss: Loss) -> bool:
    return loss.value - _SURE_ENOUGH * loss.doubt > _LEAST_LOSS


def _are_close(losses: Losses, first: str, second: str) -> bool:
    gap = losses.gap(is_habit(first), is_habit(second))
    return abs(gap.value) <= gap.doubt


def _sentence(habit: Habit, loss: Loss, losses: Losses, counts: Counts) -> str:
    shown = losses.among(is_habit(habit.name))
    gaps = [
        abs(int(judgement.move) - int(judgement.better))
        for judgement in shown
        if judgement.kind == "bids"
    ]
    often = _how_often(len(shown) / losses.hands)
    claim = habit.claim.format(often=often, tricks=f"{fmean(gaps or [0]):.1f}")
    times, chances = counts[habit.counted]
    if chances >= _LEAST_CHANCES:
        claim += habit.evidence.format(
            share=f"{times / chances:.0%}", mean=f"{times / chances:.1f}"
        )
    cost = f"{loss.value:.0%}" if loss.value >= 0.095 else f"{loss.value:.1%}"
    return f"{claim}. That costs about {cost} of a win in each hand."


def _how_often(a_hand: float) -> str:
    if a_hand < 0.67:
        return f"about once in {round(1 / a_hand) if a_hand < 0.5 else 2} hands"
    times = {1: "once", 2: "twice"}.get(round(a_hand), f"{round(a_hand)} times")
    return f"about {times} a hand"
