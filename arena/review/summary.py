"""A review's findings. The fields are the public JSON, and losses are shares of a win."""

from collections.abc import Container, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from arena.results.store.reader import Results
from arena.review.findings import Finding, findings_of
from arena.review.games import games_of
from arena.review.losses import Losses, Test
from arena.review.mistakes import Mistake, mistakes_among
from arena.review.points import Points, points_of
from arena.review.store import JudgedGame, judged_games

# A page is made while someone waits. This many games give each share to within a point or two.
_GAMES_FOR_A_PAGE = 200


class KindLoss(Struct, omit_defaults=True):
    """The loss in one kind of decision, or in one `situation` of that kind."""

    kind: str
    loss: float
    loss_low: float | None
    loss_high: float | None
    decisions: int
    mistakes: int
    situation: str = ""


class Review(Struct):
    bot: str
    games: int
    hands: int
    margin: float
    points: dict[str, float]
    judge: str
    judged_games: int
    loss: float | None
    loss_low: float | None
    loss_high: float | None
    habits: list[Finding]
    kinds: list[KindLoss]
    situations: list[KindLoss]
    decisions: list[Mistake]
    notes: list[str]


class Listing(NamedTuple):
    """The choice of mistakes to list: up to `most`, of any habit and kind unless one is named."""

    most: int
    habit: str | None = None
    kind: str | None = None

    def among(self, mistakes: Sequence[Mistake]) -> list[Mistake]:
        wanted = (
            mistake
            for mistake in mistakes
            if self.habit in (None, mistake.habit) and self.kind in (None, mistake.kind)
        )
        return list(wanted)[: self.most]


def review_of(
    bot: str,
    points: Points,
    judge: str,
    games: Sequence[JudgedGame],
    results: Path,
    listing: Listing,
    notes: list[str],
) -> Review:
    losses = Losses(games)
    mistakes = mistakes_among(losses.judged, results)
    kinds = {judgement.kind for _, judgement in losses.judged}
    situations = {situation for _, judgement in losses.judged for situation in judgement.situations}
    loss, low, high = losses.of(lambda _: True).bounded() if kinds else (None, None, None)
    habits = findings_of(losses, points.counts, mistakes, listing.habit)
    if listing.habit and not habits:
        habits = findings_of(losses, points.counts, mistakes)
        notes = [f"These games don't show that `{listing.habit}` is a habit of {bot}'s.", *notes]
    return Review(
        bot=bot,
        games=points.games,
        hands=points.hands,
        margin=points.margin,
        points=points.parts,
        judge=judge,
        judged_games=len(games),
        loss=loss,
        loss_low=low,
        loss_high=high,
        habits=habits,
        kinds=_costliest_first([_of_kind(losses, kind) for kind in kinds]),
        situations=_costliest_first(
            [_in_situation(losses, *situation) for situation in situations]
        ),
        decisions=listing.among(mistakes),
        notes=notes,
    )


def known_habits(
    results: Results, name: str, among: Container[int] | None = None
) -> list[Finding] | None:
    """Return the habits that earlier reviews of these games show, or None if there were none."""
    if not (judged := judged_games(results, games_of(results, name, among))):
        return None
    losses = Losses(judged)
    counts = points_of(results, games_of(results, name)[:_GAMES_FOR_A_PAGE]).counts
    return findings_of(losses, counts, mistakes_among(losses.judged, results.path))


def _of_kind(losses: Losses, kind: str) -> KindLoss:
    return _row(losses, lambda judgement: judgement.kind == kind, kind)


def _in_situation(losses: Losses, kind: str, situation: str) -> KindLoss:
    return _row(
        losses, lambda judgement: (kind, situation) in judgement.situations, kind, situation
    )


def _row(losses: Losses, test: Test, kind: str, situation: str = "") -> KindLoss:
    found = losses.among(test)
    mistakes = sum(judgement.proof is not None for judgement in found)
    return KindLoss(kind, *losses.of(test).bounded(), len(found), mistakes, situation)


def _costliest_first(rows: list[KindLoss]) -> list[KindLoss]:
    return sorted(rows, key=lambda row: (-row.loss, row.kind, row.situation))
