"""A course site's gradebook with one column filled in, ready to be imported again.

Canvas has each column's maximum in a row, Points Possible. Moodle's grading worksheet has it in a
column, Maximum Grade. Every other cell goes back as it came.
"""

import csv
import io
import re
from typing import NamedTuple

from arena.course import headings
from arena.course.marks import Marks
from arena.course.roster import Roster
from arena.errors import InputError
from arena.text import count, listing, shorten, suggest
from arena.userfiles.spreadsheets import Row

_NUMBER = re.compile(r"(\d+(?:[., ]\d{3})*?)(?:([.,])(\d+))?")
_CANVAS_ID = re.compile(r" \(\d+\)$")


class Gradebook(NamedTuple):
    text: str
    notes: list[str]


def filled_in(roster: Roster, column: str, marks: Marks) -> Gradebook:
    """Return the roster's gradebook with the marks in `column`.

    Raises InputError if the column is not clear, or a mark that is due is not final.
    """
    if not marks.scheme:
        raise InputError("--into needs a marking scheme. Add [marks] to the tournament's file.")
    rows, top = roster.sheet.rows, roster.headings
    place = _place_of(column, top.cells, roster.where)
    students = {row.line.student.line: row for row in marks.rows if row.line.student}
    if waiting := [r.line for r in students.values() if r.line.not_final and not r.line.is_open]:
        raise InputError(
            f"The marks are not final, in {count(len(waiting), 'row')}: {waiting[0].not_final} "
            "Without --into, you get them as they stand."
        )
    possible = next((row for row in rows if row.cells[0].casefold() == "points possible"), None)
    written, left = [], []
    for row in rows[rows.index(top) :]:
        cells = row.saved + [""] * (len(top.saved) - len(row.saved))
        if (marked := students.get(row.line)) and marked.line.student:
            if marked.mark and not marked.line.not_final:
                maximum = _maximum(row, possible, place, roster)
                cells[place] = _scaled(marked.mark.value / marks.scheme.total, maximum)
            else:
                left.append(marked.line.student.name)
        written.append(cells)
    text = io.StringIO()
    csv.writer(text, delimiter=roster.sheet.delimiter or ",").writerows(written)
    notes = [f"Filled in `{top.cells[place]}` for {count(len(students) - len(left), 'student')}."]
    if left:
        notes.append(f"Left as they were, with no final mark yet: {shorten(listing(left), 1000)}.")
    return Gradebook(text.getvalue(), notes)


def _place_of(column: str, cells: list[str], where: str) -> int:
    """Return the column's number. Canvas's id for an assignment may be left off its heading."""
    wanted = column.strip().casefold()
    exact = [n for n, cell in enumerate(cells) if cell.casefold() == wanted]
    found = exact or [n for n, c in enumerate(cells) if _CANVAS_ID.sub("", c).casefold() == wanted]
    if len(found) > 1:
        raise InputError(
            f"{where} has several such columns: {listing(cells[n] for n in found)}. Name one."
        )
    if not found:
        raise InputError(f"{where} has no column `{shorten(column, 60)}`. {suggest(column, cells)}")
    return found[0]


def _maximum(row: Row, possible: Row | None, place: int, roster: Roster) -> re.Match[str]:
    columns = roster.headings.cells
    if possible:
        source, at, called = possible, place, f"Points Possible of `{columns[place]}`"
    elif heading := headings.find(headings.MAXIMUM, columns[place + 1 : place + 2]):
        source, at, called = row, place + 1, f"`{heading}`"
    else:
        raise InputError(
            f"{roster.where} does not say what `{columns[place]}` is out of. It needs a row Points "
            "Possible, as in Canvas's gradebook, or Maximum Grade as the next column, as in "
            "Moodle's grading worksheet."
        )
    cell = "".join(source.cells[at : at + 1])
    if not (number := _NUMBER.fullmatch(cell)) or not re.search("[1-9]", cell):
        raise InputError(
            f"{roster.where}, line {source.line}: {called} is `{shorten(cell, 30)}`, so no mark "
            "can be scaled to it. It must be a number above 0."
        )
    return number


def _scaled(share: float, maximum: re.Match[str]) -> str:
    """Return the mark with the maximum's own decimal sign, which is the one that the site reads."""
    whole, sign, fraction = maximum.groups("")
    most = float(f"{re.sub('[., ]', '', whole)}.{fraction or 0}")
    return f"{share * most:.2f}".replace(".", sign or ".")
