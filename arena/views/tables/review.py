"""The output of `arena review`, in each format."""

from collections.abc import Sequence

from arena.review.changes import Changes
from arena.review.findings import Finding
from arena.review.habits import HABITS
from arena.review.judgement import LEAST_MISTAKE
from arena.review.mistakes import Mistake
from arena.review.points import PARTS, Points
from arena.review.reasons import plain_move
from arena.review.summary import KindLoss, Review
from arena.text import count, listing
from arena.views.cards import with_house_cards
from arena.views.tables.table import Cell, OutputFormat, Table, as_json, render
from arena.views.values import sort_of

NO_HABIT = "No habit stands out. A review of more games can find smaller ones."
_SITUATIONS_SHOWN = 5
_CSV_HEADERS = (
    "part", "name", "value", "low", "high", "decisions", "mistakes", "game", "hand", "trick",
    "seat", "move", "better", "command", "habit", "text",
)  # fmt: skip
_VERDICTS = {"better": "better", "worse": "worse", "unclear": "no clear change"}


def review_text(review: Review, points: Points, format: OutputFormat) -> str:
    if format == "json":
        return as_json(review)
    if format == "csv":
        return render(_as_one_table(review), format)
    tables = [points_table(review.bot, points)]
    if review.loss is not None:
        tables = [_habits(review), *tables, *loss_tables(review), _decisions(review.decisions)]
    tables[-1].notes += review.notes
    return "\n".join(render(table, format) for table in tables)


def changes_text(found: Changes, format: OutputFormat) -> str:
    if format == "json":
        return as_json(found)
    before, after = found.before, found.after
    if format == "csv":
        headers = ["habit", "before", "after", "change_low", "change_high", "verdict"]
        cells = [[getattr(change, key) for key in headers] for change in found.changes]
        return render(Table(headers, cells), format)
    rows = [
        [
            change.habit or "in all",
            _percent(change.before),
            _percent(change.after),
            _VERDICTS[change.verdict],
        ]
        for change in found.changes
    ]
    legend = "Each figure is the share of a win that is lost in one hand."
    table = Table(
        ["Habit", before.bot, after.bot, "Change"],
        rows,
        left=(0, 3),
        title=f"What changed from {before.bot} to {after.bot}",
        notes=[legend, *dict.fromkeys(before.notes + after.notes)],
    )
    parts = table, _habits(after), _decisions(after.decisions)
    return "\n".join(render(part, format) for part in parts)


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


def ranking_text(habits: Sequence[Finding]) -> str:
    """Say which neighbours in the list are too close to rank, if any are."""
    runs: list[list[int]] = []
    for place, finding in enumerate(habits):
        if not place or habits[place - 1].habit not in finding.as_costly_as:
            runs.append([])
        runs[-1].append(place + 1)
    close = [listing(run) for run in runs if len(run) > 1]
    if not close:
        return ""
    return f"Habits {close[0]} are too close to rank." + "".join(
        f" So are {places}." for places in close[1:]
    )


def example_text(mistake: Mistake) -> str:
    move, better = plain_move(mistake.move), plain_move(mistake.better)
    return with_house_cards(f"It chose {move}, and {better} was better. {mistake.reason}".strip())


def loss_tables(review: Review) -> list[Table]:
    """Return the loss by kind of decision, and in the costliest situations."""
    rows = [[row.kind, *_figures(row)] for row in review.kinds]
    total = KindLoss(
        "in all", review.loss or 0, review.loss_low, review.loss_high,
        sum(row.decisions for row in review.kinds), sum(row.mistakes for row in review.kinds),
    )  # fmt: skip
    legend = (
        "Loss: the chance of winning that it gives up in a hand, were the game still even. "
        f"A mistake clearly cost {LEAST_MISTAKE:.0%} or more. Noise can make a figure "
        "negative. It is then shown as 0, so the rows may add up to more than the whole."
    )
    headers = ["Loss", "95%", "Decisions", "Mistakes"]
    rows.append([total.kind, *_figures(total)])
    tables = [Table(["Kind", *headers], rows, title="Which decisions cost it", notes=[legend])]
    if costly := [row for row in review.situations if row.loss_low][:_SITUATIONS_SHOWN]:
        rows = [[row.kind, row.situation, *_figures(row)] for row in costly]
        title = "The costliest situations for a lead, a trump or a discard"
        tables.append(Table(["Kind", "When", *headers], rows, left=(0, 1), title=title))
    return tables


def _habits(review: Review) -> Table:
    title = (
        f"The habits that cost {review.bot} most, as judged by {review.judge} in "
        f"{review.judged_games:,} of its {count(review.games, 'game')}"
    )
    items = [
        [
            f"{finding.sentence} ({finding.habit})",
            f"What to do: {finding.remedy}",
            *(f"For example: {example_text(example)}" for example in finding.examples[:1]),
            *(example.command for example in finding.examples[:1]),
        ]
        for finding in review.habits
    ]
    note = ranking_text(review.habits) if items else NO_HABIT
    return Table([], [], title=title, items=items, notes=[note] if note else [])


def _decisions(mistakes: Sequence[Mistake]) -> Table:
    if not mistakes:
        return Table([], [], notes=["No such decision stood out from the judge's own noise."])
    items = []
    for mistake in mistakes:
        sort = sort_of(mistake.habit, mistake.kind)
        items.append([f"{cost_text(mistake)}, {sort}. {example_text(mistake)}", mistake.command])
    return Table([], [], title="The costliest decisions", items=items)


def cost_text(mistake: Mistake) -> str:
    return f"{mistake.loss:.0%} ± {100 * (mistake.loss - mistake.loss_low):.0f}"


def _as_one_table(review: Review) -> Table:
    def losses(item: Finding | KindLoss | Mistake) -> dict[str, Cell]:
        return {"value": item.loss, "low": item.loss_low, "high": item.loss_high}

    def fields(item: object, keys: str) -> dict[str, Cell]:
        return {key: getattr(item, key) for key in keys.split()}

    rows: list[dict[str, Cell]] = [
        {"part": "points", "name": name, "value": value} for name, value in review.points.items()
    ]
    for part, kinds in (("kinds", review.kinds), ("situations", review.situations)):
        rows += [
            {"part": part, "name": loss.kind, "text": loss.situation}
            | losses(loss)
            | fields(loss, "decisions mistakes")
            for loss in kinds
        ]
    rows += [
        {"part": "decisions", "name": mistake.kind, "text": mistake.reason}
        | losses(mistake)
        | fields(mistake, "game hand trick seat move better command habit")
        for mistake in review.decisions
    ]
    rows += [
        {"part": "habits", "name": HABITS[finding.habit].label, "text": finding.sentence}
        | losses(finding)
        | fields(finding, "habit")
        for finding in review.habits
    ]
    return Table(_CSV_HEADERS, [[row.get(key) for key in _CSV_HEADERS] for row in rows])


def _figures(row: KindLoss) -> list[Cell]:
    low, high = row.loss_low, row.loss_high
    interval = "" if low is None or high is None else f"{_percent(low)[:-1]} to {_percent(high)}"
    return [_percent(row.loss), interval, row.decisions, row.mistakes]


def _signed(points: float) -> str:
    return f"{round(points, 1) + 0.0:+.1f}"


def _percent(share: float) -> str:
    return f"{round(share, 3) + 0.0:.1%}"
