"""A class list, as a spreadsheet or a course site saves it."""

import re
from typing import NamedTuple

from arena.errors import InputError
from arena.text import listing, shorten
from arena.userfiles.encoding import UNICODE, encoding_of
from arena.userfiles.spreadsheets import read_rows

MAX_ROSTER_BYTES = 5_000_000
# Those that `invite` adds.
OUR_COLUMNS = ("entrant", "token")

# Headings, less case, spaces and signs. The likeliest comes first.
_NAMES = ("entrant", "botname", "name", "fullname", "student", "studentname", "displayname", "team",
          "nom", "nombre", "nome", "naam", "names", "students")  # fmt: skip
_FIRST = ("firstname", "givenname", "first", "forename", "vorname", "prénom")
_LAST = ("lastname", "surname", "familyname", "last", "nachname", "nom", "name")
_LOGINS = ("username", "user", "login", "loginid", "sisloginid", "netid")
_EMAILS = ("email", "emailaddress", "mail", "emailadresse", "adressedecourriel", "courriel")
_IDS = ("id", "studentid", "idnumber", "studentnumber", "orgdefinedid", "sisuserid", "sid",
        "matrikelnummer", *_LOGINS, *_EMAILS)  # fmt: skip
# All that Moodle's worksheet has of a student when marking is anonymous.
_ANONYMOUS = "identifier"
# Canvas adds these rows.
_NOT_STUDENTS = ("points possible", "student, test", "test student", "manual posting")


class Student(NamedTuple):
    """`row` is their cells, by heading."""

    name: str
    row: dict[str, str]
    line: int


class Roster(NamedTuple):
    """Each of `id_columns` has a value of its own for each student. `notes` say how it was read."""

    students: list[Student]
    id_columns: list[str]
    notes: list[str]


def read_roster(content: bytes, where: str, name_column: str | None = None) -> Roster:
    rows = read_rows(content, where, MAX_ROSTER_BYTES)
    if not rows:
        raise InputError(f"{where} lists nobody.")
    notes = []
    if not content.isascii() and (encoding := encoding_of(content)) not in UNICODE:
        notes.append(
            f"{where} is not UTF-8, and was read as {encoding}. Check its names: if their letters "
            "are wrong, save it as CSV UTF-8."
        )
    width = max(len(cells) for _, cells in rows)
    known = {*_NAMES, *_FIRST, *_LAST, *_IDS, _ANONYMOUS, _plain(name_column or "")} - {""}
    # A title may stand above the headings.
    start = next((n for n, (_, r) in enumerate(rows[:5]) if known & set(map(_plain, r))), None)
    if start is None and width == 1 and not name_column:
        notes.append(f"{where} has no heading such as `name`, so its first line is a student too.")
        headings, body = ["name"], rows
    else:
        headings, body = _distinct(rows[start or 0][1], width), rows[(start or 0) + 1 :]
    columns = _name_columns(headings, name_column, where)
    students = []
    for line, cells in body:
        row = dict(zip(headings, cells + [""] * width, strict=False))
        name = " ".join(" ".join(row[column] for column in columns).split())
        name = name.partition("@")[0] if _plain(columns[0]) in _EMAILS else name
        if name.casefold() in _NOT_STUDENTS or (not name and "manual posting" in str(row).lower()):
            continue
        if not name:
            raise InputError(f"{where}, line {line}: there is no name under {listing(columns)}.")
        students.append(Student(name, row, line))
    if not students:
        raise InputError(f"{where} has headings, and lists nobody under them.")
    notes.append(f"Names are taken from {listing(f'`{column}`' for column in columns)}.")
    return Roster(students, _id_columns(headings, students), notes)


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold())


def _distinct(cells: list[str], width: int) -> list[str]:
    headings: list[str] = []
    for number, cell in enumerate([*cells, *[""] * (width - len(cells))], 1):
        headings.append(cell if cell and cell not in headings else f"{cell or 'column'} {number}")
    return headings


def _name_columns(headings: list[str], chosen: str | None, where: str) -> list[str]:
    def find(words: tuple[str, ...]) -> str | None:
        return next((each for word in words for each in headings if _plain(each) == word), None)

    if chosen is None:
        first, last = find(_FIRST), find(_LAST)
        if first and last and not find(_NAMES[:2]):
            return [first, last]
    if found := find(
        (*_NAMES, *_LOGINS, *_EMAILS, *_FIRST, _ANONYMOUS) if chosen is None else (_plain(chosen),)
    ):
        return [found]
    lack = "no column that looks like names" if chosen is None else f"no column `{chosen}`"
    raise InputError(
        f"{where} has {lack}. Its first row has {shorten(listing(headings), 300)}. Head one of "
        "them `name`, or choose the column of names."
    )


def _id_columns(headings: list[str], students: list[Student]) -> list[str]:
    return [
        column
        for column in (each for word in _IDS for each in headings if _plain(each) == word)
        if len({as_id(student.row[column]) for student in students} - {""}) == len(students)
    ]


def as_id(cell: str) -> str:
    """A spreadsheet drops a number's leading zeros."""
    return re.sub(r"^0+(?=\d+$)", "", cell.casefold())
