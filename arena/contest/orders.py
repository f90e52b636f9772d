"""What the site and its jobs say to each other. An order is pickled; news comes as JSON lines."""

from pathlib import Path

from msgspec import Struct

from arena.bots.source.entry import Entry
from arena.check.examination import CheckReport
from arena.executors.hosting import Hosting
from arena.tournament.config.settings import Tournament


class Check(Struct, frozen=True):
    tournament: Tournament
    hosting: Hosting
    entry: Entry


class Play(Struct, frozen=True):
    tournament: Tournament
    hosting: Hosting
    out: Path


class Survey(Struct, frozen=True):
    """Warn of each house bot that can't play."""

    tournament: Tournament


Order = Check | Play | Survey


class News(Struct, frozen=True):
    """Any number of warnings, and then how the job ended. A check that is done has a `report`."""

    warning: str | None = None
    trouble: str | None = None
    done: bool = False
    report: CheckReport | None = None
