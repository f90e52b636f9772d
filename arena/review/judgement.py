"""One decision, judged so that the judge's noise is not taken for the bot's error.

The best of many noisy values looks better than it is. So one look only chooses the better move,
and a second, on another seed, measures the gain. Noise then makes that gain too low as often as
too high. A gain that seems large is measured afresh before it is called a mistake.
"""

import hashlib
from collections.abc import Generator
from statistics import mean

from msgspec import Struct

from arena.errors import InputError
from arena.ratings.student import half_width
from arena.records.fault import Fault
from arena.records.messages import game_start
from arena.records.values import Values, are_chances
from arena.referee.ask import Answer, Question
from arena.review.kinds import kind_for
from arena.spades.decisions import PLAY, Move, Request, kind_of, moment
from arena.spades.rules import Rules

# Of the chance of winning the game.
LEAST_MISTAKE = 0.02
_FRESH_LOOKS = 4
# The `time_ms` that a judge is offered. Decisions before the play have more to weigh.
_CARD_MS, _OTHER_MS = 15, 50
# A judge's own move may rest on more than its values, so it stands unless it is this much worse.
_PLAINLY_WORSE = 0.05


class Judgement(Struct, array_like=True):
    """`number` counts the game's moves from 0, and `chance` is the value of the one made. `loss`
    is unbiased, and so may be negative. Only a mistake has a `cost`, give or take `doubt`."""

    number: int
    hand: int
    seat: int
    trick: int | None
    flags: str
    kind: str
    move: Move
    better: Move
    values: Values
    chance: float
    loss: float = 0
    cost: float | None = None
    doubt: float = 0


class JudgeFailed(Exception):
    def __init__(self, fault: Fault) -> None:
        super().__init__(fault)
        self.fault = fault


def judge(
    rules: Rules, number: int, request: Request, move: Move
) -> Generator[Question, Answer, Judgement | None]:
    """None if the judge has no value for the move."""
    kind, opening = kind_of(request), game_start(rules, request["seat"], judging=True)

    def look(count: int) -> Generator[Question, Answer, Answer]:
        # Never the game's own seed, with which a bot that judged itself would always agree.
        dice = hashlib.sha256(f"{request['seed']}/{count}".encode()).digest()
        time_ms = _CARD_MS * (1 + (count > 1)) if kind is PLAY else _OTHER_MS
        asked = request | {"seed": int.from_bytes(dice[:4]) >> 1, "time_ms": time_ms}
        answer = yield Question(opening, asked)
        if answer.fault:
            raise JudgeFailed(answer.fault)
        if not are_chances(answer.values):
            raise InputError(
                f"The judge's `values` must be chances of winning, from 0 to 1. "
                f"{moment(request).capitalize()}, it gave {answer.values}."
            )
        return answer

    def gain(answer: Answer) -> float:
        values = answer.values
        is_valued = str(better) in values and str(move) in values
        return values[str(better)] - values[str(move)] if is_valued else 0

    first = yield from look(0)
    values = first.values
    if str(move) not in values:
        return None
    better = max(request["legal"], key=lambda each: values.get(str(each), -1))
    if values.get(str(first.move), -1) > values[str(better)] - _PLAINLY_WORSE:
        better = first.move
    if gain(first) <= 0:
        better = move
    trick = PLAY.number(request) if kind is PLAY else None
    found = Judgement(
        number, request["hand_number"], request["seat"], trick, kind.flags(request),
        kind_for(request, move, better, rules), move, better, values, values[str(move)],
    )  # fmt: skip
    if better == move:
        return found

    second = yield from look(1)
    found.loss = gain(second)
    found.chance = second.values.get(str(move), found.chance)
    if found.loss + gain(first) < 2 * LEAST_MISTAKE or found.loss < LEAST_MISTAKE / 2:
        return found
    gains = []
    for count in range(_FRESH_LOOKS):
        gains.append(gain((yield from look(2 + count))))
        if mean(gains) < LEAST_MISTAKE / 2:
            return found
    if mean(gains) >= LEAST_MISTAKE and mean(gains) > half_width(gains):
        found.cost, found.doubt = mean(gains), half_width(gains)
    return found
