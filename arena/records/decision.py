"""Naming one decision of a stored game, and finding it."""

from typing import NamedTuple

from arena.errors import InputError
from arena.records.replay import Replay, Step
from arena.spades.decisions import moment, trick_number
from protocol.messages import Blind, Draw, Request


class Decision(NamedTuple):
    """With no trick, draw or blind choice, it is the bid."""

    hand: int
    seat: int
    trick: int | None = None
    draw: int | None = None
    blind: bool = False

    @classmethod
    def of(cls, request: Request) -> "Decision":
        draw = len(request.hand) + 1 if isinstance(request, Draw) else None
        blind = isinstance(request, Blind)
        return cls(request.hand_number, request.seat, trick_number(request), draw, blind)


def find_decision(replay: Replay, wanted: Decision) -> Step:
    """`wanted.seat` must be at the table. The replay is left at that decision."""
    last = "before any decision"
    for step in replay.steps():
        if Decision.of(step.request) == wanted:
            return step
        last = moment(step.request)
    raise InputError(f"There is no such decision: {_why_not(replay, wanted, last)}.")


def _why_not(replay: Replay, wanted: Decision, last: str) -> str:
    game, layout = replay.game, replay.game.layout
    if wanted.draw and not layout.drawn:
        return "only two players draw their hands"
    if (wanted.trick or wanted.draw or 0) > layout.cards_each:
        return f"a hand has {layout.cards_each} {'tricks' if wanted.trick else 'draws'}"
    if wanted.hand > game.finished_hands:
        return f"the game ended {last}"
    if wanted.blind:
        return f"seat {wanted.seat} was not offered a blind nil in hand {wanted.hand}"
    return f"seat {wanted.seat} bid blind nil in hand {wanted.hand}. That choice is --blind"
