"""What moves are worth, and mistakes, in words. Cards are spelt as in the protocol."""

from arena.records.values import Values, are_chances
from arena.review.judgement import Judgement
from arena.spades.decisions import Move, Request


def plain_move(move: Move) -> str:
    return "nil" if str(move) == "0" else str(move).replace("_", " ")


def values_text(values: Values, most: int | None = None) -> str:
    """The best come first."""
    form = "{} {:.1%}" if are_chances(values) else "{} {:g}"
    ranked = sorted(values.items(), key=lambda each: -each[1])
    if any(str(move).isdigit() for move in values):  # or a bid would run into its value
        form = form.replace(" ", ": ")
    shown = [form.format(plain_move(move), value) for move, value in ranked[:most]]
    return ", ".join(shown + ["..."] * (len(shown) < len(ranked)))


def hint_text(adviser: str, request: Request, move: Move, values: Values) -> str:
    verb = request["type"] if request["type"] in ("bid", "play", "pass") else "choose"
    chances = f" Chances of winning: {values_text(values, 4)}" if values else ""
    return f"{adviser} would {verb} {plain_move(move)}.{chances}"


def mistake_text(judged: Judgement) -> str:
    move, better = plain_move(judged.move), plain_move(judged.better)
    cost = f"{judged.cost:.0%} ± {100 * judged.doubt:.0f}"
    return (
        f"Mistake ({judged.kind}): {move} cost {cost} in the chance of winning. Better: {better}."
    )
