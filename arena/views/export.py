"""A line of an export, as `arena export` prints it and a report holds it."""

import json
import re
from collections.abc import Iterator
from functools import partial

import msgspec

from arena.records.record import GameRecord
from arena.results.exports.writer import Repeats, exported_decisions, exported_game
from arena.results.store.reader import Results
from arena.views.faults import detail_of
from arena.views.privacy import Reader

_BEYOND_ASCII = re.compile("[\x7f-\U0010ffff]+")


def game_line(results: Results, record: GameRecord, reader: Reader) -> str:
    terms, describe = results.terms, partial(detail_of, reader=reader)
    shown = reader.record(record, terms.layout)
    return json_line(exported_game(terms, shown, describe, reader.sees_seed, results.retired))


def decision_lines(
    results: Results, record: GameRecord, reader: Reader, hidden: bool, bot: str | None = None
) -> Iterator[str]:
    shown = reader.record(record, results.terms.layout)
    return map(json_line, exported_decisions(results.terms, shown, hidden, bot))


def repeats_note(repeats: Repeats) -> str:
    return (
        f"{repeats.count:,} of the {repeats.games:,} games repeat another move for move, as when a "
        "bot plays itself, so their decisions are there more than once."
    )


def json_line(value: object) -> str:
    """Return a line of JSON in ASCII, which no terminal obeys and no redirection can mangle."""
    line = msgspec.json.encode(value).decode()
    if not line.isascii():
        line = _BEYOND_ASCII.sub(lambda found: json.dumps(found[0])[1:-1], line)
    return line + "\n"
