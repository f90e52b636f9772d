"""The values of moves, and mistakes, in words. Cards are spelt as in the protocol."""

from arena.records.values import Values, are_chances
from arena.referee.ask import Answer
from arena.review.habits import HABITS
from arena.review.judgement import Judgement
from arena.review.reasons import plain_move, reason_for
from arena.spades.decisions import Move, Request
from arena.spades.rules import Rules

_VALUES_IN_A_HINT = 4


def values_text(values: Values, most: int | None = None) -> str:
    """List the moves with their values, the best first."""
    form = "{} {:.1%}" if are_chances(values) else "{} {:g}"
    ranked = sorted(values.items(), key=lambda item: -item[1])
    if any(str(move).isdigit() for move in values):  # or a bid would run into its value
        form = form.replace(" ", ": ")
    shown = [form.format(plain_move(move), value) for move, value in ranked[:most]]
    if len(shown) < len(ranked):
        shown.append("...")
    return ", ".join(shown)


def hint_text(adviser: str, rules: Rules, request: Request, answer: Answer) -> str:
    """Say what the adviser would do, and why that beats the next best move."""
    assert answer.move is not None
    verb = request["type"] if request["type"] in ("bid", "play", "pass") else "choose"
    sentences = [f"{adviser} would {verb} {plain_move(answer.move)}."]
    # The sort keeps this order, so the move comes before any that are valued the same.
    values = {str(answer.move): 0.0} | answer.values if answer.values else {}
    others: list[Move] = sorted(request["legal"], key=lambda move: -values.get(str(move), 0))
    reasons = (reason_for(rules, move, answer.move, answer.outcomes).sentence for move in others)
    sentences.append(next(filter(None, reasons), ""))
    if values:
        sentences.append(f"Chances of winning: {values_text(values, _VALUES_IN_A_HINT)}")
    return " ".join(filter(None, sentences))


def sort_of(habit: str | None, kind: str) -> str:
    """Name a mistake by its habit, or else by its kind."""
    return HABITS[habit].label if habit in HABITS else kind


def verdict_text(judged: Judgement) -> str:
    """Say what the judge made of a move. Only a mistake has figures: the rest are too rough."""
    move, better = plain_move(judged.move), plain_move(judged.better)
    if not (proof := judged.proof):
        if judged.move == judged.better:
            return "The judge sees nothing better."
        return f"The judge leans to {better}, but {move} was not a clear mistake."
    # From the rounded chances, so that the three figures agree as they are printed.
    low = round(100 * judged.values[str(judged.move)])
    cost = round(100 * proof.cost)
    return (
        f"Mistake ({sort_of(judged.habit, judged.kind)}): {move} cost {cost}% ± "
        f"{100 * proof.doubt:.0f}. Better: {better}, with a {min(100, low + cost)}% chance of "
        f"winning, against {low}%. {proof.reason}"
    ).strip()
