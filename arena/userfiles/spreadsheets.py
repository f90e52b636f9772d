"""Rows from a CSV file, in whichever of its dialects a spreadsheet has saved it."""

import csv
import io
import re

from arena.errors import InputError
from arena.userfiles.encoding import decode

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_DELIMITERS = ",;\t"
_MAX_COLUMNS = 1000


def read_rows(content: bytes, where: str, limit: int) -> list[tuple[int, list[str]]]:
    """Each row that is not blank, with the number of its line. Empty cells at its end are cut."""
    if len(content) > limit:
        raise InputError(f"{where} is over the limit of {limit / 1e6:g} MB.")
    if content.startswith(_WORKBOOKS):
        raise InputError(f"{where} is a workbook. In your spreadsheet, save it as CSV.")
    text = re.sub("\r\n?", "\n", decode(content)).rstrip("\x1a")
    if "\0" in text:
        raise InputError(f"{where} is not text. In your spreadsheet, save it as CSV.")
    if told := re.match(r'(?i)"?sep=(.)"?[,;\t ]*(?=\n)', text):
        text = text[told.end() :]
    delimiter = told[1] if told else _delimiter_of(text)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    rows, line = [], 1
    try:
        for row in reader:
            cells = [cell.replace("\xa0", " ").strip(" \t\n\ufeff\u200b") for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            if len(cells) > _MAX_COLUMNS:
                raise csv.Error(f"it has over {_MAX_COLUMNS:,} columns")
            if cells:
                rows.append((line, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{where}, line {line}: {error}.") from None
    if text.count('"') % 2 and rows and "\n" in rows[-1][1][-1]:
        raise InputError(f"{where}, line {rows[-1][0]}: a quotation mark is never closed.")
    return rows


def _delimiter_of(text: str) -> str:
    """The one that most of the first lines have, and then most often."""
    lines = [line for line in re.sub('"[^"]*"', "", text[:50_000]).split("\n") if line.strip()][:20]

    def evidence(mark: str) -> tuple[int, int]:
        return sum(mark in line for line in lines), lines[0].count(mark) if lines else 0

    best = max(_DELIMITERS, key=evidence)
    # Under a heading of one word, "Ruiz, Ana" is one cell. Under titles, a row has no such space.
    first_row = next((line for line in lines if best in line), "")
    is_one_column = first_row not in lines[:1] and not re.search(f"{best}\\S", first_row)
    return "\t" if is_one_column else best
