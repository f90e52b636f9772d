"""Positions with the moves that are expected of a bot, and files of them."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from arena.errors import InputError
from arena.positions.filling import filled
from arena.positions.position import KEYS, Position, read_position
from arena.spades.decisions import PASS, PLAY, Move, Request, kind_of
from arena.spades.rules import Rules
from arena.tournament.config import rules_table
from arena.userfiles.cards import read_cards
from arena.userfiles.documents import read_json_lines, read_toml
from arena.userfiles.encoding import read_text
from arena.userfiles.moves import read_move
from arena.userfiles.section import Section, plain
from arena.userfiles.spreadsheets import read_sheet

_TEXTBOOK = Path(__file__).with_name("textbook.toml")
MAX_POSITIONS, _MAX_BYTES = 5000, 5_000_000
_REMARKS = ("note", "notes", "comment", "comments", "remark", "remarks", "why")
_RANK = re.compile("(?i)10|[2-9TJQKA]")
_ALIASES = {"scores": "score", "expected": "expect", "positions": "position"}


class Case(NamedTuple):
    """A position to put to a bot, with the moves that pass.

    If `accepted` is empty, the case is a question and not a test. A case that was saved from a
    review has the `habit` that it shows.
    """

    name: str
    rules: Rules
    request: Request
    assumed: list[str]
    accepted: list[Move]
    habit: str = ""


def case_from(values: Mapping[str, Any], where: str, rules: Rules, name: str = "") -> Case:
    values = {
        key: value for key, value in values.items() if value != "" and plain(key) not in _REMARKS
    }
    given = Section(_unaliased(values), where, (*KEYS, "rules", "habit"))
    position = read_position(given, _rules(given, rules))
    request, assumed = filled(position)
    expect, avoid = (_moves(position, request, key) for key in ("expect", "avoid"))
    accepted = [move for move in expect or request["legal"] if move not in avoid]
    if not accepted:
        given.refuse("`avoid` leaves no move that would pass.")
    is_test = bool(expect or avoid)
    name, habit = position.name or name, given.text("habit") or ""
    return Case(name, position.rules, request, assumed, accepted if is_test else [], habit)


def read_cases(path: Path, rules: Rules, overrides: Mapping[str, Any]) -> list[Case]:
    """Read a file of positions. Raise InputError if the file or any position is unfit.

    `rules` apply if the file gives none. `overrides` are options that win over the file's.
    """
    if path.suffix.lower() == ".json":
        found = _json(path)
    elif path.suffix.lower() in (".jsonl", ".ndjson"):
        found = list(read_json_lines(path))
    elif path.suffix.lower() in (".csv", ".tsv"):
        found = list(_rows(path))
    else:
        file = Section(_unaliased(read_toml(path)), str(path), ("rules", "position"))
        rules = _rules(file, rules, overrides)
        tables = file.values.get("position", [])
        tables = [tables] if isinstance(tables, dict) else tables
        if not (isinstance(tables, list) and all(isinstance(table, dict) for table in tables)):
            file.wrong("position", "tables, each written [[position]]")
        found = [(f"{path}, position {number}", table) for number, table in enumerate(tables, 1)]
    if not 0 < len(found) <= MAX_POSITIONS:
        raise InputError(f"{path} has {len(found):,} positions. Give 1 to {MAX_POSITIONS:,}.")
    return [
        case_from(values, where, rules, f"position {number}")
        for number, (where, values) in enumerate(found, 1)
    ]


def textbook(rules: Rules, overrides: Mapping[str, Any]) -> list[Case]:
    try:
        return read_cases(_TEXTBOOK, rules, overrides)
    except InputError:
        raise InputError(
            "The textbook is for four players under the standard rules, and some of its positions "
            "can't arise under these. Leave out --rules, --rule and --players, or give a file of "
            "your own positions."
        ) from None


def _unaliased(values: Mapping[str, Any]) -> dict[str, Any]:
    known = set(map(plain, values))
    renamed = {}
    for key, value in values.items():
        name = _ALIASES.get(plain(key), key)
        renamed[key if name in known else name] = value
    return renamed


def _json(path: Path) -> list[tuple[str, dict[str, Any]]]:
    """Read a JSON list of objects, or else one object on each line. Each comes with its place."""
    text = read_text(path, _MAX_BYTES)
    if not text.lstrip().startswith("["):
        return list(read_json_lines(path))
    try:
        objects = msgspec.json.decode(text, type=list[dict[str, Any]])
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{path} must hold a list of JSON objects: {error}.") from None
    return [(f"{path}, position {number}", values) for number, values in enumerate(objects, 1)]


def _rows(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    with path.open("rb") as file:
        sheet = read_sheet(file.read(_MAX_BYTES + 1), str(path), _MAX_BYTES)
    rows = [(row.line, row.cells) for row in sheet.rows]
    start = next((n for n, (_, cells) in enumerate(rows) if "hand" in map(plain, cells)), 0)
    for line, cells in rows[start + 1 :]:
        where, headings = f"{path}, line {line}", rows[start][1]
        if len(cells) > len(headings):
            raise InputError(f"{where} has more cells than there are headings.")
        yield where, {key: cell for key, cell in zip(headings, cells, strict=False) if cell}


def _rules(section: Section, usual: Rules, overrides: Mapping[str, Any] = {}) -> Rules:
    """Return the rules that a section gives, or `usual` if it gives none.

    It may give a preset's name, or a table. A table changes `usual`, unless it names a preset.
    """
    if "rules" not in section:
        return usual
    if isinstance(preset := section.values["rules"], str):
        section.values["rules"] = {"preset": preset}
    table = section.section("rules", rules_table.KEYS)
    table.values |= overrides
    return rules_table.read_rules(table, usual)


def _moves(position: Position, request: Request, key: str) -> list[Move]:
    kind, words = kind_of(request), getattr(position, key)
    try:
        if kind in (PLAY, PASS) and not all(map(_RANK.fullmatch, words)):
            words = read_cards(" ".join(words))
        spelt = (move for word in words for move in _spelt_out(word, request["legal"]))
        return [read_move(request, word.lower()) for word in spelt]
    except InputError as error:
        raise InputError(f"{position.where}: `{key}` is not a legal move here. {error}") from None


def _spelt_out(word: str, legal: list[Move]) -> list[str]:
    """Return the legal bids in a range such as `3-5`, or any other word by itself.

    If no bid in the range is legal, return its lowest, so that the caller refuses it.
    """
    if not (span := re.fullmatch(r"(\d\d?)[-–](\d\d?)", word)):
        return [word]
    low, high = sorted(map(int, span.groups()))
    return [str(bid) for bid in range(low, high + 1) if bid in legal] or [str(low)]
