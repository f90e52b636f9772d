"""The judging of one decision, so that the judge's noise is not taken for the bot's error.

The best of many noisy values looks better than it is. So one look only chooses the better move,
and a second, on another seed, measures the gain. Noise then makes that gain too low as often as
too high. A gain that seems large is measured afresh before it is called a mistake.
"""

import hashlib
from collections.abc import Generator
from statistics import fmean

from msgspec import Struct

from arena.errors import InputError
from arena.ratings.student import half_width
from arena.records.fault import Fault
from arena.records.messages import game_start
from arena.records.replay_flags import flags_for
from arena.records.values import Outcomes, Values, are_chances
from arena.referee.ask import Answer, Question
from arena.review.choice import Choice
from arena.review.habits import habit_of
from arena.review.reasons import reason_for
from arena.review.worth import earliness_of, point_worth, stake_of
from arena.spades.decisions import PLAY, Move, Request, kind_of, moment
from arena.spades.rules import Rules
from protocol.messages import MoveReview

# A mistake gives away at least this much of the chance of winning the game.
LEAST_MISTAKE = 0.02
_FRESH_LOOKS = 4
# The `time_ms` that a judge is offered for a card, with one deck.
_CHOOSING_MS, _MEASURING_MS, _CONFIRMING_MS, _GRADING_MS = 3, 4, 10, 100
# A decision before the play gets this many times as long, since more hangs on it.
_BEFORE_PLAY = 3
# A judge's own move may rest on more than its values, so it stands unless it is this much worse.
_PLAINLY_WORSE = 0.05
# A move is about as good as the best if it gives up no more than this share of a mistake's cost.
_ABOUT_AS_GOOD = 0.25


class Proof(Struct, array_like=True):
    """The evidence that a move was a mistake.

    `cost`, give or take `doubt`, is the gap between the chances of winning after the better move
    and after the move that was made.
    """

    cost: float
    doubt: float
    outcome: str
    reason: str


class Judgement(Struct, array_like=True):
    """The judge's verdict on one move.

    `number` counts the game's moves from 0. `chance` is the chance of winning after the move, if
    the judge gave one. `loss` is scaled to an even game, in which the hand would count as `stake`
    hands. The loss has no bias, and so may be negative. Only a mistake has a `proof`.
    """

    number: int
    hand: int
    seat: int
    trick: int | None
    flags: str
    kind: str
    situations: list[tuple[str, str]]
    habit: str | None
    move: Move
    better: Move
    chance: float | None
    stake: float
    loss: float = 0
    proof: Proof | None = None

    @property
    def values(self) -> Values:
        """The chances that can be shown. They agree with the cost of a mistake."""
        if self.chance is None:
            return {}
        better = {str(self.better): round(self.chance + self.proof.cost, 4)} if self.proof else {}
        return better | {str(self.move): self.chance}


class JudgeFailed(Exception):
    def __init__(self, fault: Fault) -> None:
        super().__init__(fault)
        self.fault = fault


def judge(
    rules: Rules, number: int, request: Request, move: Move, slips: dict[str, float]
) -> Generator[Question, Answer, Judgement | None]:
    """Judge a move. Return None if the judge prefers another, but gives no values for the two."""
    first = yield from _look(rules, request, 0, _CHOOSING_MS, MoveReview(move, None, slips or None))
    choice = Choice(rules, request, move, _better_move(first, request, move))
    kind = kind_of(request)
    is_in_chances = first.values and not _has_points(first, move)
    found = Judgement(
        number=number,
        hand=request["hand_number"],
        seat=request["seat"],
        trick=PLAY.number(request) if kind is PLAY else None,
        flags=flags_for(request),
        kind=choice.kind,
        situations=[(choice.action, situation) for situation in choice.situations],
        habit=habit_of(choice),
        move=move,
        better=choice.better,
        chance=first.values.get(str(move)),
        stake=stake_of(rules, max(first.values.values())) if is_in_chances else 1,
    )
    if choice.better == move:
        return found

    pair = MoveReview(move, choice.better, slips or None)
    second = yield from _look(rules, request, 1, _MEASURING_MS, pair)
    if not {str(move), str(choice.better)} <= second.values.keys():
        return None
    found.chance = second.values[str(move)]
    if _has_points(second, move, choice.better):
        found.loss = _gain(_points(second), pair) * point_worth(rules)
    else:
        found.loss = _gain(second.values, pair) * earliness_of(rules, request)
    if _gain(second.values, pair) >= LEAST_MISTAKE:
        yield from _confirm(choice, pair, found)
    return found


def worth_of_moves(
    rules: Rules, request: Request, move: Move
) -> Generator[Question, Answer, Values]:
    """Return what the moves are worth at a glance, in points or else as chances."""
    answer = yield from _look(rules, request, 0, _CHOOSING_MS, MoveReview(move))
    return _points(answer) or answer.values


def good_moves(
    rules: Rules, request: Request, mistake: Move
) -> Generator[Question, Answer, list[Move]]:
    """Return the moves that are about as good as the best. There are none if, on a longer look,
    the mistake was one of them."""
    values = (yield from _look(rules, request, -1, _GRADING_MS, None)).values
    best = max(values.values(), default=0)
    cost = best - values.get(str(mistake), best)
    if cost < LEAST_MISTAKE / 2:
        return []
    least = best - _ABOUT_AS_GOOD * cost
    return [move for move in request["legal"] if values.get(str(move), -1) >= least]


def _look(
    rules: Rules, request: Request, count: int, time_ms: int, review: MoveReview | None
) -> Generator[Question, Answer, Answer]:
    # Never the game's own seed, with which a bot that judged itself would always agree.
    dice = hashlib.sha256(f"{request['seed']}/{count}".encode()).digest()
    time_ms *= round(len(rules.layout.deck) / 52) ** 2
    time_ms *= 1 if kind_of(request) is PLAY else _BEFORE_PLAY
    asked = request | {"seed": int.from_bytes(dice[:4]) >> 1, "time_ms": time_ms}
    answer = yield Question(game_start(rules, request["seat"], judging=True), asked, review)
    if answer.fault:
        raise JudgeFailed(answer.fault)
    if not are_chances(answer.values):
        raise InputError(
            f"The judge's `values` must be chances of winning, from 0 to 1. "
            f"{moment(request).capitalize()}, it gave {answer.values}."
        )
    return answer


def _better_move(answer: Answer, request: Request, move: Move) -> Move:
    """Return the judge's choice, or the move that was made if the judge values that as highly."""
    values = answer.values
    assert answer.move is not None
    if not values or _has_points(answer, answer.move):
        return answer.move
    best: Move = max(request["legal"], key=lambda option: values.get(str(option), -1))
    if values.get(str(answer.move), -1) > values[str(best)] - _PLAINLY_WORSE:
        best = answer.move
    return best if values[str(best)] > values.get(str(move), -1) else move


def _confirm(
    choice: Choice, pair: MoveReview, found: Judgement
) -> Generator[Question, Answer, None]:
    """Give the judgement a proof, if fresh looks agree that the move was a mistake."""
    looks, gains = [], []
    for count in range(_FRESH_LOOKS):
        answer = yield from _look(choice.rules, choice.request, 2 + count, _CONFIRMING_MS, pair)
        looks.append(answer)
        gains.append(_gain(answer.values, pair))
        if fmean(gains) < LEAST_MISTAKE / 2:
            return
    cost, doubt = fmean(gains), half_width(gains)
    if cost >= LEAST_MISTAKE and cost > doubt:
        names = str(choice.move), str(choice.better)
        found.chance = round(fmean(look.values.get(names[0], 0) for look in looks), 4)
        outcomes = {name: _mean_outcomes([look.outcomes for look in looks], name) for name in names}
        reason = reason_for(choice.rules, choice.move, choice.better, outcomes)
        found.proof = Proof(round(cost, 4), round(doubt, 4), *reason)


def _points(answer: Answer) -> Values:
    return {
        move: outcomes["points"]
        for move, outcomes in answer.outcomes.items()
        if "points" in outcomes
    }


def _has_points(answer: Answer, *moves: Move) -> bool:
    return all("points" in answer.outcomes.get(str(move), ()) for move in moves)


def _gain(values: Values, pair: MoveReview) -> float:
    played, better = values.get(str(pair.played)), values.get(str(pair.better))
    return 0 if played is None or better is None else better - played


def _mean_outcomes(looks: list[Outcomes], move: str) -> dict[str, float]:
    found = [look.get(move, {}) for look in looks]
    shared = set(found[0]).intersection(*found)
    return {name: fmean(outcomes[name] for outcomes in found) for name in shared}
