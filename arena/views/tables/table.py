"""A table of text, for a terminal, Markdown or a spreadsheet."""

import csv
import io
import json
import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

import msgspec
from tabulate import tabulate

from arena.text import one_line, printable

OutputFormat = Literal["table", "json", "csv", "markdown"]
Cell = str | int | float | None

_WIDTH = 80
_MARKUP = re.compile(r"[\\`*_\[\]|~!#$]")
# A roster's own cells must come back as they were: a dash for nothing, or a negative mark.
_HARMLESS = re.compile(r"-(\d+([.,]\d+)?)?")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


@dataclass
class Table:
    """A table, with its title and notes.

    Columns are right-aligned, except those whose numbers are in `left`. `items` are a numbered list
    of paragraphs, for text that is too long for a cell.
    """

    headers: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    left: Sequence[int] = (0,)
    title: str = ""
    notes: list[str] = field(default_factory=list)
    items: Sequence[Sequence[str]] = ()


def render(table: Table, format: OutputFormat) -> str:
    if format == "csv":
        return _csv(table)
    is_markdown = format == "markdown"
    escape = _markdown if is_markdown else one_line
    grid = tabulate(
        [["" if cell is None else escape(str(cell)) for cell in row] for row in table.rows],
        [escape(header) for header in table.headers],
        tablefmt="pipe" if is_markdown else "simple",
        colalign=["left" if n in table.left else "right" for n in range(len(table.headers))],
        disable_numparse=True,
    ) if table.rows else ""  # fmt: skip
    items = [_item(number, item, is_markdown) for number, item in enumerate(table.items, 1)]
    if is_markdown:
        title = table.title and f"## {_markdown(table.title)}"
        parts = [title, grid, *items, *map(_markdown, table.notes)]
    else:
        parts = [one_line(table.title), grid, *items, "\n".join(map(_indented, table.notes))]
    return "\n\n".join(filter(None, parts)) + "\n"


def for_excel(text: str) -> str:
    """Return a CSV with a byte-order mark if it has accents, which Excel garbles without one."""
    return text if text.isascii() else f"\ufeff{text}"


def as_json(value: object) -> str:
    """Return the value as one line of JSON. It is ASCII, so that no terminal obeys any of it."""
    return json.dumps(msgspec.to_builtins(value), separators=(",", ":")) + "\n"


def _item(number: int, paragraphs: Sequence[str], is_markdown: bool) -> str:
    """Return one item of a numbered list. A command is never folded, so that it can be copied."""
    label = f"{number}. "
    lines = []
    for text in paragraphs:
        if is_markdown:
            lines.append(_markdown(text) + "  ")
        elif text.startswith("arena "):
            lines.append(one_line(text))
        else:
            lines += textwrap.wrap(one_line(text), _WIDTH - len(label), break_on_hyphens=False)
    return label + f"\n{' ' * len(label)}".join(lines).rstrip()


def _indented(note: str) -> str:
    """Indent a note's later lines, so that a bot's log can't pass for our own words."""
    return re.sub(r"\n(?!    )", "\n    ", printable(note))


def _markdown(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", one_line(text.replace("\n", " "))).translate(_ENTITIES)


def _csv(table: Table) -> str:
    text = io.StringIO()
    rows = [table.headers, *table.rows]
    csv.writer(text, lineterminator="\n").writerows([map(_inert, row) for row in rows])
    return text.getvalue()


def _inert(cell: Cell) -> Cell:
    """Put a quote mark before text that starts like a formula, which a spreadsheet would run."""
    if not isinstance(cell, str):
        return cell
    text = one_line(cell)
    is_formula = text.lstrip().startswith(("=", "+", "-", "@")) and not _HARMLESS.fullmatch(text)
    return f"'{text}" if is_formula else text
