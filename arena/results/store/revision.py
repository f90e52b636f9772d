"""The record that a results file keeps of one revision of an entrant."""

from typing import NamedTuple

import msgspec
from msgspec import Struct

from arena.bots.packages.needs import Installed
from arena.records.key import Entrant
from arena.results.store.reader import Results


class Played(Struct, frozen=True):
    """A record of what one of a revision's bots played with. The fields are stored as JSON.

    `program` and `inputs` are as a `Bot` has them. `packages` are what was installed for each of
    the bot's needs.
    """

    program: str
    inputs: dict[str, str]
    packages: list[Installed]


class Revision(NamedTuple):
    """A stored revision. `bots` is None if an earlier format stored it, until it is taken over."""

    number: int
    fingerprint: str
    bots: list[Played] | None
    first_name: str = ""
    series: str = ""


decode_played = msgspec.json.Decoder(list[Played]).decode


def bots_of(entrant: Entrant, results: Results) -> list[Played]:
    """Return this revision's bots. There are none if an earlier format stored it."""
    return decode_played(results.played_by(entrant) or "[]")


def versions_in(results: Results) -> dict[str, list[Installed]]:
    """Return the packages that each program has last played with."""
    return {
        bot.program: bot.packages
        for bots in results.played()
        for bot in decode_played(bots)
        if bot.packages
    }
