"""A class list, as a spreadsheet or a course site saves it."""

import re
import unicodedata
from collections.abc import Mapping
from itertools import islice
from typing import Literal, NamedTuple

from arena.course import headings
from arena.course.headings import find, plain
from arena.errors import InputError
from arena.text import listing, shorten
from arena.userfiles.encoding import UNICODE, encoding_of
from arena.userfiles.spreadsheets import Row, Sheet, read_sheet

MAX_ROSTER_BYTES = 5_000_000
# The columns that `invite` adds.
OUR_COLUMNS = ("entrant", "token", "link", "matched_by")
# A title may stand above the headings.
_MOST_TITLES = 5
# Canvas adds these rows.
_NOT_STUDENTS = ("points possible", "student, test", "test student", "manual posting")
_NO_ID = ("", "-", "n/a", "na", "none", "?")

IdKind = Literal["email", "login", "GitHub login", "student id", "Canvas id", "Moodle id", "id"]
_ID_HEADINGS: dict[IdKind, tuple[str, ...]] = {
    "email": headings.EMAIL,
    "login": headings.LOGIN,
    "GitHub login": headings.GITHUB,
    "student id": headings.SCHOOL_ID,
    "id": headings.ID,
}
# Moodle's worksheet, in English and in German. In other languages its heading tells.
_PARTICIPANT = re.compile(r"(?i)(?:participant|teilnehmer)\D*(\d+)")


class Columns(NamedTuple):
    """The headings that the teacher has chosen, where the usual ones won't do."""

    name: str | None = None
    team: str | None = None


class Student(NamedTuple):
    """A student's row of a roster.

    `row` is their cells, by heading. `bot_name` is what they play under, if not their own name.
    """

    name: str
    row: dict[str, str]
    line: int = 0
    team: str = ""
    bot_name: str = ""

    def cell(self, meaning: tuple[str, ...]) -> str:
        return self.row.get(find(meaning, self.row) or "", "")


class Roster(NamedTuple):
    """A class list. `where` names it in messages, and `notes` say how it was read."""

    students: list[Student]
    where: str
    notes: list[str]
    sheet: Sheet
    headings: Row
    team_column: str | None


def read_roster(content: bytes, where: str, chosen: Columns | None = None) -> Roster:
    chosen, sheet = chosen or Columns(), read_sheet(content, where, MAX_ROSTER_BYTES)
    if not sheet.rows:
        raise InputError(f"{where} lists nobody.")
    notes = []
    if sheet.delimiter and not content.isascii() and encoding_of(content) not in UNICODE:
        notes.append(
            f"{where} is not UTF-8, and was read as {encoding_of(content)}. Check its names: if "
            "their letters are wrong, save it as CSV UTF-8."
        )
    width = max(len(row.cells) for row in sheet.rows)
    known = {*headings.KNOWN, *(plain(heading) for heading in chosen if heading)}
    tops = enumerate(sheet.rows[:_MOST_TITLES])
    start = next((n for n, row in tops if known.intersection(map(plain, row.cells))), None)
    if start is None and width == 1 and not any(chosen):
        notes.append(f"{where} has no heading such as `name`, so its first line is a student too.")
        columns, body = ["name"], sheet.rows
    else:
        columns = _distinct(sheet.rows[start or 0].cells, width)
        body = sheet.rows[(start or 0) + 1 :]
    rows = {
        row.line: dict(zip(columns, row.cells + [""] * width, strict=False))
        for row in body
        if not row.cells[0].startswith("```")  # pasted from a chat
    }
    team = _chosen(chosen.team, columns, where) or find(headings.TEAM, columns)
    students = _students(rows, columns, chosen._replace(team=team), where, notes)
    if not students:
        raise InputError(f"{where} has headings, and lists nobody under them.")
    return Roster(students, where, notes, sheet, sheet.rows[start or 0], team)


def _students(
    rows: Mapping[int, dict[str, str]],
    columns: list[str],
    chosen: Columns,
    where: str,
    notes: list[str],
) -> list[Student]:
    team = chosen.team
    bot_name = _chosen(chosen.name, columns, where) or find(headings.BOT_NAME, columns)
    names = _name_columns(columns) or [column for column in (bot_name, team) if column][:1]
    if not names:
        raise InputError(
            f"{where} has no column that looks like names. Its first row has "
            f"{shorten(listing(columns), 300)}. Head one of them `name`, or choose one with "
            "--name-column."
        )
    notes.append(f"Names are taken from {listing(f'`{column}`' for column in names)}.")
    if team:
        notes.append(f"Students with the same `{team}` share one bot.")
    students = []
    for line, row in rows.items():
        name = _tidy(" ".join(row[column] for column in names))
        name = name.partition("@")[0] if plain(names[0]) in headings.EMAIL else name
        if name.casefold() in _NOT_STUDENTS or (not name and "manual posting" in str(row).lower()):
            continue
        own_team, own_bot_name = (_tidy(row.get(column or "", "")) for column in (team, bot_name))
        own_team = "" if own_team.casefold() in _NO_ID else own_team
        if chosen.name and not (own_bot_name or own_team):
            raise InputError(f"{where}, line {line}: there is no name under {bot_name}.")
        # GitHub Classroom lists a student who has not picked their name with only their login.
        name = name or own_bot_name or row.get(find(headings.GITHUB, row) or "", "")
        if not name:
            raise InputError(f"{where}, line {line}: there is no name under {listing(names)}.")
        students.append(Student(name, row, line, own_team, own_bot_name))
    return students


def _tidy(text: str) -> str:
    return " ".join(text.split())


def _distinct(cells: list[str], width: int) -> list[str]:
    columns: list[str] = []
    for number, cell in enumerate([*cells, *[""] * (width - len(cells))], 1):
        columns.append(cell if cell and cell not in columns else f"{cell or 'column'} {number}")
    return columns


def _chosen(heading: str | None, columns: list[str], where: str) -> str | None:
    if heading is None:
        return None
    if found := find([plain(heading)], columns):
        return found
    raise InputError(
        f"{where} has no column `{heading}`. Its first row has {shorten(listing(columns), 300)}."
    )


def _name_columns(columns: list[str]) -> list[str]:
    """Return the one or two columns that hold a student's own name."""
    # GitHub Classroom's `name` is a profile's, and often blank.
    if find(headings.GITHUB, columns) and (identifier := find(["identifier"], columns)):
        return [identifier]
    first, last = find(headings.FIRST_NAME, columns), find(headings.LAST_NAME, columns)
    if first and last:
        return [first, last]
    likeliest_first = (
        *(*headings.FULL_NAME, *headings.NAME, *headings.LOGIN, *headings.EMAIL),
        *(*headings.FIRST_NAME, *(word for word in headings.IDENTIFIER if word != "id")),
    )
    found = find(likeliest_first, columns)
    return [found] if found else []


def team_key(team: str) -> str:
    """Return a team's name as it is compared."""
    return unicodedata.normalize("NFKC", team).casefold().rstrip(".")


def own_name_in(row: Mapping[str, str]) -> str:
    return _tidy(" ".join(row[column] for column in _name_columns(list(row))))


def ids_of(row: Mapping[str, str]) -> dict[IdKind, str]:
    """Return the ids that tell this row's student from any other, by their kind."""
    cells = {kind: row.get(find(words, row) or "", "") for kind, words in _ID_HEADINGS.items()}
    heading = find(headings.IDENTIFIER, row) or ""
    identifier = row.get(heading, "")
    if participant := _PARTICIPANT.fullmatch(identifier) or (
        plain(heading) not in ("id", "identifier") and re.fullmatch(r"\D+(\d+)", identifier)
    ):
        cells["Moodle id"] = participant[1]
        cells["id"] = "" if cells["id"] == identifier else cells["id"]
    columns = [plain(column) for column in islice(row, 3)]
    if columns[:2] == ["student", "id"] or columns == ["lastname", "firstname", "id"]:
        cells["Canvas id"] = cells.pop("id")
    return {kind: as_id(cell) for kind, cell in cells.items() if cell.casefold() not in _NO_ID}


def as_id(cell: str) -> str:
    """Return an id as it is compared. A spreadsheet drops leading zeros, and Brightspace adds #."""
    return re.sub(r"^0+(?=\d+$)", "", cell.casefold().removeprefix("#"))
