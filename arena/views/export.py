"""A line of an export, as `arena export` prints it and a report holds it."""

import json
import re

import msgspec

from arena.records.record import GameRecord
from arena.results.exports.writer import Repeats, exported_game
from arena.results.store.reader import Results
from arena.views.faults import detail_of

_BEYOND_ASCII = re.compile("[\x7f-\U0010ffff]+")


def game_line(results: Results, record: GameRecord, reveal: bool = False) -> str:
    return json_line(exported_game(results.terms, record, detail_of, reveal, results.retired))


def repeats_note(repeats: Repeats) -> str:
    return (
        f"{repeats.count:,} of the {repeats.games:,} games repeat another move for move, as when a "
        "bot plays itself, so their decisions are there more than once."
    )


def json_line(value: object) -> str:
    """In ASCII, which no terminal obeys and no shell's redirection can mangle."""
    line = msgspec.json.encode(value).decode()
    if not line.isascii():
        line = _BEYOND_ASCII.sub(lambda found: json.dumps(found[0])[1:-1], line)
    return line + "\n"
