"""The decisions that were proved to be mistakes, as a review lists them."""

import shlex
from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

from arena.review.judgement import Judgement
from arena.spades.decisions import Move


class Mistake(Struct):
    """`number` counts the game's moves from 0. `chance` is that of winning after the move, and
    the better move's is `loss` higher. The `reason` is about the judge's `outcome` of that name."""

    game: int
    hand: int
    trick: int | None
    seat: int
    number: int
    kind: str
    habit: str | None
    move: Move
    better: Move
    reason: str
    outcome: str
    chance: float
    loss: float
    loss_low: float
    loss_high: float
    command: str


def mistakes_among(judged: Iterable[tuple[int, Judgement]], results: Path) -> list[Mistake]:
    """Return the mistakes, costliest first. Each judgement comes with the id of its game."""
    path = shlex.quote(f"./{results}" if str(results).startswith("-") else str(results))
    mistakes = [
        Mistake(
            game, each.hand, each.trick, each.seat, each.number, each.kind, each.habit, each.move,
            each.better, proof.reason, proof.outcome, each.chance or 0, proof.cost,
            loss_low=round(proof.cost - proof.doubt, 4),
            loss_high=round(min(1, proof.cost + proof.doubt), 4),
            command=f"arena replay {game} {path} {each.flags}",
        )
        for game, each in judged
        if (proof := each.proof)
    ]  # fmt: skip
    return sorted(mistakes, key=lambda each: (-each.loss, each.command))
