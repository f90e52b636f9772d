"""`arena review`, in each format."""

from arena.review.judgement import LEAST_MISTAKE
from arena.review.points import PARTS, Points
from arena.review.summary import Review
from arena.text import count
from arena.views.tables.table import Cell, OutputFormat, Table, as_json, render
from arena.views.values import plain_move

_CSV_HEADERS = (
    "part", "name", "value", "low", "high", "decisions", "mistakes", "game", "hand", "trick",
    "seat", "move", "better", "command",
)  # fmt: skip


def points_text(bot: str, points: Points, format: OutputFormat) -> str:
    """The formats for people show this at once. The others have it in `review_text`."""
    if format in ("json", "csv"):
        return ""
    return render(points_table(bot, points), format) + "\n"


def points_table(bot: str, points: Points) -> Table:
    rows = [
        (part.replace("_", " ").capitalize(), points.parts[part], -points.parts[f"opponent_{part}"])
        for part in PARTS
    ]
    rows.append(("In all", sum(row[1] for row in rows), sum(row[2] for row in rows)))
    cells = [[name, *map(_signed, (own, other, own - other))] for name, own, other in rows]
    title = (
        f"Where the points went: {bot}, per hand, over {count(points.hands, 'hand')} of "
        f"{count(points.games, 'game')}"
    )
    return Table(["Part", "For", "Against", "Margin"], cells, title=title)


def review_text(review: Review, format: OutputFormat) -> str:
    if format == "json":
        return as_json(review)
    if format == "csv":
        return render(_as_one_table(review), format)
    return "\n".join(render(table, format) for table in review_tables(review))


def review_tables(review: Review) -> list[Table]:
    """Return the tables that people read, in a terminal or on a page."""
    if review.loss is None:
        return [Table([], [], notes=review.notes)]
    return [_kinds(review), _decisions(review)]


def _kinds(review: Review) -> Table:
    rows: list[list[Cell]] = [
        [k.kind, _percent(k.loss), _range(k.loss_low, k.loss_high), k.decisions, k.mistakes]
        for k in review.kinds
    ]
    total = ["in all", _percent(review.loss or 0), _range(review.loss_low, review.loss_high)]
    counts = [sum(k.decisions for k in review.kinds), sum(k.mistakes for k in review.kinds)]
    title = (
        f"Which decisions cost it: by {review.judge}, over {review.judged_games:,} of the "
        f"{count(review.games, 'game')}"
    )
    legend = (
        "Loss: the chance of winning that it gives up in a hand, were the game still even. "
        f"A mistake clearly cost {LEAST_MISTAKE:.0%} or more."
    )
    headers = ["Kind", "Loss", "95%", "Decisions", "Mistakes"]
    return Table(headers, [*rows, [*total, *counts]], title=title, notes=[legend, *review.notes])


def _decisions(review: Review) -> Table:
    if not review.decisions:
        return Table([], [], notes=["No decision stood out from the judge's own noise."])
    rows = [
        [f"{each.loss:.0%} ± {100 * (each.loss_high - each.loss):.0f}", each.kind,
         plain_move(each.move), plain_move(each.better), each.command]
        for each in review.decisions
    ]  # fmt: skip
    headers = ["Loss", "Kind", "Chose", "Better", "To see it"]
    return Table(headers, rows, left=(1, 2, 3, 4), title="The costliest decisions")


def _as_one_table(review: Review) -> Table:
    rows: list[list[Cell]] = [["points", name, value] for name, value in review.points.items()]
    rows += [
        ["kinds", k.kind, k.loss, k.loss_low, k.loss_high, k.decisions, k.mistakes]
        for k in review.kinds
    ]
    rows += [
        ["decisions", d.kind, d.loss, d.loss_low, d.loss_high, None, None, d.game, d.hand, d.trick,
         d.seat, d.move, d.better, d.command]
        for d in review.decisions
    ]  # fmt: skip
    return Table(_CSV_HEADERS, [row + [None] * (len(_CSV_HEADERS) - len(row)) for row in rows])


def _signed(points: float) -> str:
    return f"{round(points, 1) + 0.0:+.1f}"


def _percent(share: float) -> str:
    return f"{round(share, 3) + 0.0:.1%}"


def _range(low: float | None, high: float | None) -> str:
    return "" if low is None or high is None else f"{_percent(low)[:-1]} to {_percent(high)}"
