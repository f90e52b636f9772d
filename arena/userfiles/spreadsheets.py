"""Rows from a workbook, or from a CSV file in whichever dialect a spreadsheet has saved it."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from arena.errors import InputError
from arena.userfiles.encoding import decode

_XLSX, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_DELIMITERS = ",;\t"
_MAX_COLUMNS = 1000
# A workbook is a zip, and a small one may unpack to much more.
_MAX_UNPACKED_BYTES = 50_000_000
_MAX_WORKBOOK_ROWS = 20_000
_SAVE_AGAIN = "In your spreadsheet, save it as .xlsx or CSV."


class Row(NamedTuple):
    """A row of a spreadsheet. `saved` holds its cells exactly as the file has them."""

    line: int
    saved: list[str]

    @property
    def cells(self) -> list[str]:
        """The cells without stray spaces, and without the empty ones at the end of the row."""
        cells = [cell.replace("\xa0", " ").strip(" \t\n\ufeff\u200b") for cell in self.saved]
        while cells and not cells[-1]:
            cells.pop()
        return cells


class Sheet(NamedTuple):
    """A spreadsheet's rows, without the blank ones. A workbook has no `delimiter`."""

    rows: list[Row]
    delimiter: str | None


def read_sheet(content: bytes, where: str, limit: int) -> Sheet:
    """Read a CSV file, or the first sheet of an .xlsx workbook. `limit` is in bytes."""
    if len(content) > limit:
        raise InputError(f"{where} is over the limit of {limit / 1e6:g} MB.")
    if content.startswith(_XLS):
        raise InputError(f"{where} is an old or locked workbook. {_SAVE_AGAIN}")
    if content.startswith(_XLSX):
        return Sheet([row for row in _workbook_rows(content, where) if row.cells], None)
    text = re.sub("\r\n?", "\n", decode(content)).rstrip("\x1a")
    if "\0" in text:
        raise InputError(f"{where} is not text. {_SAVE_AGAIN}")
    if told := re.match(r'(?i)"?sep=(.)"?[,;\t ]*(?=\n)', text):
        text = text[told.end() :]
    delimiter = told[1] if told else _delimiter_of(text)
    rows = [row for row in _csv_rows(text, delimiter, where) if row.cells]
    if text.count('"') % 2 and rows and "\n" in rows[-1].cells[-1]:
        raise InputError(f"{where}, line {rows[-1].line}: a quotation mark is never closed.")
    return Sheet(rows, delimiter)


def _csv_rows(text: str, delimiter: str, where: str) -> Iterator[Row]:
    # People type a space before a quoted cell. Otherwise leading spaces are kept, since Canvas's
    # rows have some.
    has_spaces = f'{delimiter} "' in text
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=has_spaces)
    line = 1
    try:
        for cells in reader:
            if any(cells[_MAX_COLUMNS:]):
                raise csv.Error(f"it has over {_MAX_COLUMNS:,} columns")
            yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{where}, line {line}: {error}.") from None


def _workbook_rows(content: bytes, where: str) -> list[Row]:
    from openpyxl import load_workbook  # slow to load, and seldom needed

    try:
        unpacked = sum(
            member.file_size for member in zipfile.ZipFile(io.BytesIO(content)).infolist()
        )
        if unpacked > _MAX_UNPACKED_BYTES:
            raise InputError(f"{where} unpacks to over {_MAX_UNPACKED_BYTES // 10**6} MB.")
        with warnings.catch_warnings(action="ignore"):  # about styles, which we don't read
            book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            sheet = next(tab for tab in book.worksheets if tab.sheet_state == "visible")
            sheet.reset_dimensions()  # some writers misstate them
            found = list(islice(sheet.iter_rows(values_only=True), _MAX_WORKBOOK_ROWS + 1))
    except InputError:
        raise
    except Exception:  # openpyxl has no error of its own for a damaged file
        raise InputError(f"{where} can't be read as an Excel workbook. {_SAVE_AGAIN}") from None
    if any(value is not None for values in found[_MAX_WORKBOOK_ROWS:] for value in values):
        raise InputError(f"{where} has over {_MAX_WORKBOOK_ROWS:,} rows.")
    return [
        Row(line, ["" if value is None else str(value) for value in values[:_MAX_COLUMNS]])
        for line, values in enumerate(found, 1)
    ]


def _delimiter_of(text: str) -> str:
    """Return the delimiter that most of the first lines have. A tie goes to the one that the first
    line has most often."""
    lines = [line for line in re.sub('"[^"]*"', "", text[:50_000]).split("\n") if line.strip()][:20]

    def evidence(mark: str) -> tuple[int, int]:
        return sum(mark in line for line in lines), lines[0].count(mark) if lines else 0

    best = max(_DELIMITERS, key=evidence)
    # Under a one-word heading, "Ruiz, Ana" is one cell. A row of several columns has no space after
    # its delimiter.
    first_row = next((line for line in lines if best in line), "")
    is_one_column = first_row not in lines[:1] and not re.search(f"{best}\\S", first_row)
    return "\t" if is_one_column else best
