"""The setup of a tournament's latest run. Unlike the terms, it may change from run to run."""

from datetime import datetime

from msgspec import Struct

from arena.ratings.marking import Scheme
from arena.records.key import Entrant
from arena.results.store.traits import TRAITS, FormatName, Traits


class Unranked(Struct, frozen=True, omit_defaults=True):
    """An entrant that can't play, and the reason.

    `for_host` is advice that only whoever runs the tournament can follow.
    """

    name: str
    reason: str
    for_host: str = ""


class Setup(Struct, frozen=True):
    """The entrants and the format of a tournament's latest run.

    `entrants` are in the order of entry. `sets` is per pairing. `paths` says, for each bot that has
    one, the BOT argument that names it from where the run was started.

    `house` are a panel's house bots, and `scheme` says who plays more sets. In a ladder, `sets` is
    per entrant, and the games of the `retired` revisions, listed with the latest last, still inform
    the ratings.

    `left_out` are the packages that an entrant's revision lists and plays without. `named` are the
    bots that are no stranger's, since whoever ran the tournament listed them one by one. Earlier
    formats did not record `named`.
    """

    name: str
    format: FormatName = "round-robin"
    sets: int = 1
    rounds: int | None = None
    anchor: str | None = None
    entrants: tuple[Entrant, ...] = ()
    unranked: tuple[Unranked, ...] = ()
    paths: dict[str, str] = {}
    house: tuple[str, ...] = ()
    scheme: Scheme | None = None
    retired: tuple[Entrant, ...] = ()
    is_endless: bool = False
    left_out: dict[str, tuple[str, ...]] = {}
    named: tuple[str, ...] | None = None

    @property
    def traits(self) -> Traits:
        return TRAITS[self.format]

    @property
    def names(self) -> list[str]:
        """The names of all who were entered, whether they could play or not."""
        return [entrant.name for entrant in self.entrants] + [
            entrant.name for entrant in self.unranked
        ]


class Rating(Struct, frozen=True):
    """A point of an entrant's history. The fields are the public JSON."""

    name: str
    revision: int
    date: datetime
    games: int
    elo: float
    elo_low: float
    elo_high: float
