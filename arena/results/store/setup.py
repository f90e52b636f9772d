"""How the tournament was last run. Unlike the terms, this may change from run to run."""

from typing import Literal

from msgspec import Struct

from arena.records.key import Entrant

FormatName = Literal["round-robin", "gauntlet", "swiss", "knockout", "mixed", "compare"]


class Unranked(Struct, frozen=True, omit_defaults=True):
    """`for_host` is advice that only whoever runs the tournament can follow."""

    name: str
    reason: str
    for_host: str = ""


class Setup(Struct, frozen=True):
    """`entrants` are in the order of entry. `sets` is per pairing. `paths` says, for each bot
    that has one, the BOT argument that names it from where the run was started."""

    name: str
    format: FormatName = "round-robin"
    sets: int = 1
    rounds: int | None = None
    anchor: str | None = None
    entrants: tuple[Entrant, ...] = ()
    unranked: tuple[Unranked, ...] = ()
    paths: dict[str, str] = {}
