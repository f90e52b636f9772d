"""The rules of who may see what. Every page, route, report and export leaves them to a `Reader`.

- What a bot printed may quote its source: its log, its replies and its build's errors. Those are
  for its owner and the organiser. So are its notes and values, if it is a stranger's.
- A panel's entrants are students, and their scores are marks. Each is known only to themselves and
  the organiser, until the organiser publishes them.
- A game shows its deals, so it is hidden while any bot has still to play them. A site's
  panel shows the games from before its final at once, since no mark comes from those.
- A draft and a practice game are for their contestant alone. In a panel, nobody practises against
  another entrant, even once the results are published.
- The seed gives every deal away, and is shown only on request.
- The host's paths, and advice that only the host can follow, are for whoever `runs` the bots.
"""

import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from msgspec import structs

from arena.records.fault import Facts, Fault
from arena.records.key import GameKey
from arena.records.record import GameRecord, Trail
from arena.results.store.reader import Results
from arena.results.store.setup import Setup
from arena.spades.decisions import MOVE_CODES
from arena.spades.layout import Layout

# Any other illegal move is text of the bot's own choosing.
_REAL_MOVES = frozenset(map(json.dumps, MOVE_CODES))


@dataclass(frozen=True)
class Reader:
    """Someone who reads the arena's output, and what they may see.

    By default they see every entrant, the games whose deals are over, and nothing private. `own`
    names the one bot that is theirs. They also see the notes of the bots in `notes_of`, and all
    that the bots in `logs_of` printed. If `only` is given, they know of no entrants but those and
    their own.

    `runs` says which flags they can be advised to use: those of `check` if they run bots, and those
    of `run` if they run a tournament.
    """

    own: str | None = None
    sees_all: bool = False
    runs: Literal["bots", "tournament"] | None = None
    notes_of: frozenset[str] = frozenset()
    logs_of: frozenset[str] = frozenset()
    only: frozenset[str] | None = None
    games: Literal["none", "whole sets", "all"] = "whole sets"
    sees_seed: bool = False

    def sees(self, bot: str) -> bool:
        """Say whether they may read all that this bot printed."""
        return self.sees_all or bot == self.own or bot in self.logs_of

    def knows_of(self, entrant: str) -> bool:
        return self.only is None or entrant == self.own or entrant in self.only

    def knows_all_in(self, key: GameKey) -> bool:
        return all(self.knows_of(entrant.name) for entrant in key.pairing.entrants)

    def setup(self, setup: Setup) -> Setup:
        """Return the setup as if only the entrants that they know of had entered."""
        return structs.replace(
            setup,
            entrants=tuple(entrant for entrant in setup.entrants if self.knows_of(entrant.name)),
            unranked=tuple(entrant for entrant in setup.unranked if self.knows_of(entrant.name)),
        )

    def fault(self, fault: Fault) -> Fault:
        """Return the fault without what they may not read."""
        if self.sees(fault.bot):
            return fault
        move = fault.facts.move if fault.facts.move in _REAL_MOVES else ""
        return structs.replace(fault, reply=None, log="", facts=Facts(move=move))

    def record(self, record: GameRecord, layout: Layout) -> GameRecord:
        """Return the game without the notes, values, logs and replies that they may not read."""
        seats = record.key.seats(layout)
        trails = {seat: self._trail(seats[seat], trail) for seat, trail in record.trails.items()}
        return structs.replace(record, trails=trails, faults=list(map(self.fault, record.faults)))

    def _trail(self, bot: str, trail: Trail) -> Trail:
        if self.sees(bot):
            return trail
        return structs.replace(trail, log="") if bot in self.notes_of else Trail(banks=trail.banks)


PUBLIC = Reader()


def site_visitor(
    samples: Iterable[str], house: Iterable[str] | None, is_published: bool, is_in_final: bool
) -> Reader:
    """Return a site's reader who has not signed in.

    `house` names a panel's house bots, and is None in any other format.
    """
    return Reader(
        notes_of=frozenset(samples),
        only=None if house is None or is_published else frozenset(house),
        games="none" if house is not None and is_in_final else "whole sets",
    )


def signed_in(visitor: Reader, contestant: str | None, is_organiser: bool) -> Reader:
    if is_organiser:
        return Reader(contestant, sees_all=True, games="all")
    return replace(visitor, own=contestant)


def feedback_reader(bots: Iterable[str], samples: Iterable[str]) -> Reader:
    """Return the reader of a page of feedback on these bots."""
    return Reader(logs_of=frozenset(bots), notes_of=frozenset(samples))


def practice_reader(
    own_bots: Iterable[str], samples: Iterable[str], house: Iterable[str] | None = None
) -> Reader:
    """Return the reader who has asked for practice games.

    `house` names a panel's house bots, and is None in any other format.
    """
    own, samples = frozenset(own_bots), frozenset(samples)
    only = None if house is None else own.union(house)
    return Reader(logs_of=own, notes_of=samples, only=only, games="all")


def report_reader(results: Results, logs: bool, reveal: bool, is_over: bool) -> Reader:
    """Return the reader of a report."""
    return Reader(
        sees_all=logs,
        notes_of=_own_bots(results),
        games="none" if results.terms.is_panel and not is_over else "whole sets",
        sees_seed=reveal,
    )


def export_reader(results: Results, logs: bool, reveal: bool) -> Reader:
    """Return the reader of an export, who may pass it on, and so sees no stranger's output.

    With `logs`, they see every bot's output.
    """
    return Reader(sees_all=logs, logs_of=_own_bots(results), games="all", sees_seed=reveal)


def needs_anonymity(results: Results, names: bool, logs: bool) -> bool:
    """Say whether to publish these results without their entrants' names. Logs may hold those."""
    setup = results.setup
    entered = {
        bot for entrant in setup.entrants if entrant.name not in setup.house for bot in entrant.bots
    }
    has_students = results.terms.is_panel and not entered <= _own_bots(results)
    return has_students and not (names or logs)


def _own_bots(results: Results) -> frozenset[str]:
    """Return the bots that are no stranger's."""
    setup = results.setup
    bots = {bot for entrant in setup.entrants for bot in entrant.bots}
    if results.terms.is_casual:
        return frozenset(bots)
    if setup.named is not None:
        return frozenset(bots.intersection(setup.named))
    # Older files lack `named`. In those, uploads, downloads and `entries/*` lie in folders.
    return frozenset(bot for bot in bots if "/" not in setup.paths.get(bot, "").removeprefix("./"))
