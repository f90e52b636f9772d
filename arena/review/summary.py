"""A review's findings. The fields are the public JSON, and losses are chances of winning.

A kind's loss is for one hand at the start of an even game. A plain sum would flatter a weak bot,
which soon has no chance left to lose, and would be swamped by a few last hands. So a hand counts
as far as its game was still in doubt, and a loss is scaled down where the end was near.
"""

import math
import shlex
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from arena.ratings.student import half_width
from arena.review.judgement import Judgement
from arena.review.judging import JudgedGame
from arena.review.points import Points
from arena.spades.decisions import Move

# So that a judge whose values are all 0 or 1 still gives a loss.
_LEAST_STAKE = 0.002


class KindLoss(Struct):
    """One game gives no interval."""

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
    teams: int,
    results: Path,
    listed: int,
    notes: list[str],
) -> Review:
    judged = [
        (game.played.game, each)
        for game in games
        for hand in game.hands.values()
        for each in hand.judgements
    ]
    stakes = [_stake(game, teams) for game in games]
    names = {each.kind for _, each in judged} if sum(stakes) else set()
    kinds = [_loss(name, {name}, games, stakes) for name in sorted(names)]
    kinds.sort(key=lambda each: -each.loss)
    mistakes = [_mistake(game, each, each.cost, results) for game, each in judged if each.cost]
    mistakes.sort(key=lambda each: (-each.loss, each.command))
    total = _loss("", names, games, stakes) if kinds else None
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


def _stake(game: JudgedGame, teams: int) -> float:
    """How many hands of an even game its hands come to."""
    even, total = 1 / teams, 0.0
    for hand in game.hands.values():
        for first in hand.judgements[:1]:
            chance = max(first.values.values())
            total += max(_LEAST_STAKE, chance * (1 - chance) / (even * (1 - even)))
    return total / len(game.played.seats)


def _loss(
    name: str, kinds: set[str], games: Sequence[JudgedGame], stakes: Sequence[float]
) -> KindLoss:
    """The judge's noise can take an estimate below 0, where no true loss is."""
    found = [
        [
            (hand, each)
            for hand in game.hands.values()
            for each in hand.judgements
            if each.kind in kinds
        ]
        for game in games
    ]
    sums = [sum(each.loss * math.sqrt(hand.game_left) for hand, each in game) for game in found]
    loss, doubt = sum(sums) / sum(stakes), None
    if len(games) > 1:
        surprises = [total - loss * stake for total, stake in zip(sums, stakes, strict=True)]
        doubt = half_width(surprises) * len(games) / sum(stakes)
    return KindLoss(
        kind=name,
        loss=round(max(0.0, loss), 5),
        loss_low=None if doubt is None else round(max(0.0, loss - doubt), 5),
        loss_high=None if doubt is None else round(max(0.0, loss + doubt), 5),
        decisions=sum(map(len, found)),
        mistakes=sum(bool(each.cost) for game in found for _, each in game),
    )


def _mistake(game: int, each: Judgement, cost: float, results: Path) -> Mistake:
    path = f"./{results}" if str(results).startswith("-") else str(results)
    return Mistake(
        game, each.hand, each.trick, each.seat, each.kind, each.move, each.better, each.chance,
        round(cost, 4), round(cost - each.doubt, 4), round(cost + each.doubt, 4),
        command=f"arena replay {game} {shlex.quote(path)} {each.flags}",
    )  # fmt: skip
