"""The messages between a site and a process that runs practice."""

from pathlib import Path
from typing import Any, Literal

from msgspec import Struct

from arena.bots.source.entry import Entry
from arena.review.findings import Finding
from arena.review.mistakes import Mistake
from arena.tournament.config.settings import Tournament
from arena.views.privacy import Reader
from arena.views.tables.table import Table


class Games(Struct, frozen=True):
    """A task to play `games` games, less those that `out` already has."""

    out: Path
    bot: Entry
    opponent: Entry
    games: int


class Asking(Struct, frozen=True):
    """A task to put one decision of a game in `out` to a bot. `move` counts from 0."""

    out: Path
    bot: Entry
    game: int
    move: int


class Reviewing(Struct, frozen=True):
    """A task to judge a little more of these games, for the bot that played as `name`.

    The games that are `done` have been judged already.
    """

    out: Path
    name: str
    games: frozenset[int]
    done: frozenset[int] = frozenset()


class PracticeJob(Struct, frozen=True):
    """A job for a practice process. With no `task`, the process only gets ready for one.

    `last_snapshot` is the cache's copy of what this contestant practised with before.
    """

    tournament: Tournament
    reader: Reader
    task: Games | Asking | Reviewing | None = None
    last_snapshot: str = ""


class Played(Struct, frozen=True):
    """A game's result for the bot that is practising, whose own score comes first in `scores`."""

    game: int
    result: Literal["won", "drawn", "lost"]
    scores: list[int]
    seats: list[int]
    faults: int


class Findings(Struct, frozen=True):
    """A review so far. `games` are those that have been judged to their ends."""

    games: list[int]
    habits: list[Finding]
    ranking: str
    tables: list[Table]
    mistakes: list[Mistake]


class Progress(Struct, frozen=True, omit_defaults=True):
    """A report from a running task. An `error` ends the task, and a `fault` does not."""

    snapshot: str = ""
    played: Played | None = None
    fault: str = ""
    error: str = ""
    note: str = ""
    points: Table | None = None
    answer: dict[str, Any] | None = None
    findings: Findings | None = None
