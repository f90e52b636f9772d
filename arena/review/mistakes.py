"""The decisions that were proved to be mistakes, as a review lists them."""

import shlex
from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

from arena.review.judgement import Judgement
from arena.spades.decisions import Move


class Mistake(Struct):
    """A move that was proved to be a mistake.

    `number` counts the game's moves from 0. `chance` is the chance of winning after the move, and
    the better move's chance is higher by `loss`. `reason` is a sentence about the judge's outcome
    that `outcome` names.
    """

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
            game, judgement.hand, judgement.trick, judgement.seat, judgement.number, judgement.kind,
            judgement.habit, judgement.move, judgement.better, proof.reason, proof.outcome,
            judgement.chance or 0, proof.cost,
            loss_low=round(proof.cost - proof.doubt, 4),
            loss_high=round(min(1, proof.cost + proof.doubt), 4),
            command=f"arena replay {game} {path} {judgement.flags}",
        )
        for game, judgement in judged
        if (proof := judgement.proof)
    ]  # fmt: skip
    return sorted(mistakes, key=lambda mistake: (-mistake.loss, mistake.command))
