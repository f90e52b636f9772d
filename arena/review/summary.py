"""A review's findings. The fields are the public JSON, and losses are chances of winning."""

import shlex
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from arena.ratings.student import half_width
from arena.review.judgement import Judgement
from arena.review.judging import JudgedGame
from arena.review.points import Points
from arena.spades.decisions import Move


class KindLoss(Struct):
    """The loss is per game. One game gives no interval."""

    kind: str
    loss: float
    loss_low: float | None
    loss_high: float | None
    decisions: int
    mistakes: int


class Mistake(Struct):
    game: int
    hand: int
    trick: int | None
    seat: int
    kind: str
    move: Move
    better: Move
    chance: float
    loss: float
    loss_low: float
    loss_high: float
    command: str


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
    kinds: list[KindLoss]
    decisions: list[Mistake]
    notes: list[str]


def review_of(
    bot: str,
    points: Points,
    judge: str,
    games: Sequence[JudgedGame],
    results: Path,
    listed: int,
    notes: list[str],
) -> Review:
    judged = [[each for hand in game.hands.values() for each in hand.judgements] for game in games]
    by_kind: dict[str, list[list[Judgement]]] = defaultdict(lambda: [[] for _ in games])
    for number, judgements in enumerate(judged):
        for each in judgements:
            by_kind[each.kind][number].append(each)
    kinds = sorted((_loss(*each) for each in by_kind.items()), key=lambda k: (-k.loss, k.kind))
    mistakes = [
        _mistake(game.played.game, each, each.cost, results)
        for game, judgements in zip(games, judged, strict=True)
        for each in judgements
        if each.cost
    ]
    mistakes.sort(key=lambda each: (-each.loss, each.command))
    total = _loss("", judged) if kinds else None
    return Review(
        bot=bot,
        games=points.games,
        hands=points.hands,
        margin=points.margin,
        points=points.parts,
        judge=judge,
        judged_games=len(games),
        loss=total.loss if total else None,
        loss_low=total.loss_low if total else None,
        loss_high=total.loss_high if total else None,
        kinds=kinds,
        decisions=mistakes[:listed],
        notes=notes,
    )


def _loss(kind: str, games: list[list[Judgement]]) -> KindLoss:
    sums = [sum(each.loss for each in game) for game in games]
    loss, doubt = sum(sums) / len(sums), half_width(sums) if len(sums) > 1 else None
    return KindLoss(
        kind=kind,
        loss=round(loss, 4) + 0.0,
        loss_low=None if doubt is None else round(loss - doubt, 4),
        loss_high=None if doubt is None else round(loss + doubt, 4),
        decisions=sum(map(len, games)),
        mistakes=sum(bool(each.cost) for game in games for each in game),
    )


def _mistake(game: int, each: Judgement, cost: float, results: Path) -> Mistake:
    path = f"./{results}" if str(results).startswith("-") else str(results)
    return Mistake(
        game, each.hand, each.trick, each.seat, each.kind, each.move, each.better, each.chance,
        round(cost, 4), round(cost - each.doubt, 4), round(cost + each.doubt, 4),
        command=f"arena replay {game} {shlex.quote(path)} {each.flags}",
    )  # fmt: skip
