"""A sheet of marks: the roster's own columns, and then each student's bot and its results."""

from arena.course import headings
from arena.course.lines import Line
from arena.course.marks import Marked, Marks
from arena.course.roster import OUR_COLUMNS
from arena.ratings.marking import Estimate, share_of
from arena.views.tables.table import Cell, Table

_OF_A_STANDING = ("rank", "elo", "elo_low", "elo_high", "games", "wins", "draws", "losses",
                  "forfeits")  # fmt: skip
_LEFT_OUT = {*map(headings.plain, OUR_COLUMNS), *headings.DAYS_LATE}


def marks_table(marks: Marks) -> Table:
    theirs = [_roster_cells(row) for row in marks.rows]
    ours = [_our_cells(row, marks) for row in marks.rows]
    columns = list(dict.fromkeys(column for cells in theirs for column in cells))
    our_columns = _our_cells(Marked(Line(None)), marks)
    headers = [
        *columns,
        *(f"arena {heading}" if heading in columns else heading for heading in our_columns),
    ]
    rows: list[list[Cell]] = [
        [*(roster.get(column, "") for column in columns), *results.values()]
        for roster, results in zip(theirs, ours, strict=True)
    ]
    return Table(headers, rows, range(len(columns) + 2), notes=marks.notes)


def _roster_cells(row: Marked) -> dict[str, str]:
    cells = row.line.student.row if row.line.student else {}
    return {key: cell for key, cell in cells.items() if headings.plain(key) not in _LEFT_OUT}


def _our_cells(row: Marked, marks: Marks) -> dict[str, Cell]:
    line, standing = row.line, row.standing
    cells: dict[str, Cell] = {
        "entrant": line.entrant,
        "status": line.status,
        "upload": line.upload,
        "uploaded": line.uploaded.isoformat(timespec="seconds") if line.uploaded else None,
        **{key: getattr(standing, key) if standing else None for key in _OF_A_STANDING},
        **_with_interval("score", row.score, 4),
    }
    for name in marks.setup.house:
        won = row.against.get(name)
        cells |= _with_interval(f"vs {name}", won and share_of(won), 4)
    if marks.setup.traits.eliminates:
        cells["place"] = row.place
    if marks.scheme:
        cells |= _with_interval("mark", row.mark, 2)
    not_final = f"Not final: {line.not_final}" if line.not_final else ""
    return cells | {
        "days_late": line.days_late,
        "matched_by": line.matched_by,
        "final": "no" if line.not_final else "yes",
        "why": f"{not_final} {line.why}".strip(),
    }


def _with_interval(heading: str, estimate: Estimate | None, digits: int) -> dict[str, Cell]:
    values = [round(value, digits) + 0.0 for value in estimate] if estimate else [None] * 3
    return dict(zip((heading, f"{heading}_low", f"{heading}_high"), values, strict=True))
