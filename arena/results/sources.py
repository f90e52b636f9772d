"""Results files and exports, read together. Entrants with one name are one entrant."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from arena.errors import InputError
from arena.records.fault import Fault
from arena.records.record import Timing
from arena.records.tally import Tally, add_hand
from arena.results.exports.reader import add_exported_outcomes, read_export
from arena.results.exports.replay import Mismatch, replay_export
from arena.results.outcomes import Outcomes, is_retired
from arena.results.store.reader import Results, open_results, rated_as
from arena.results.store.setup import Rating, Setup
from arena.spades.rules import Rules
from arena.userfiles.databases import may_be_database


class FaultReport(NamedTuple):
    source: Path
    game: int | None
    entrant: str
    fault: Fault
    replayable: bool = False
    bot_path: str | None = None


def is_database(path: Path) -> bool:
    """Return whether to read `path` as a results file. Anything else is taken for an export."""
    if not os.path.isfile(path):  # a pipe can be read only once
        return not os.path.exists(path) or os.path.isdir(path)
    return path.suffix == ".db" or not os.access(path, os.R_OK) or may_be_database(path)


def faults_in(results: Results) -> Iterator[FaultReport]:
    paths = results.setup.paths
    for game_id, entrant, fault in results.faults():
        yield FaultReport(results.path, game_id, entrant, fault, True, paths.get(fault.bot))


def seats_in(results: Results) -> Iterator[tuple[str, Tally, Timing]]:
    layout, retired = results.terms.layout, results.retired
    for key, tallies, timings in results.seats():
        names = [rated_as(entrant, retired) for entrant, _ in key.seating(layout)]
        yield from zip(names, tallies, timings, strict=False)


class Sources:
    def __init__(self, paths: Sequence[Path]) -> None:
        unique = {os.path.realpath(path): path for path in paths}.values()
        self.databases = [path for path in unique if is_database(path)]
        self.exports = [path for path in unique if path not in self.databases]
        self.setups: list[Setup] = []
        self.rules: set[Rules] = set()
        for path in self.databases:
            with open_results(path) as results:
                self.setups.append(results.setup)
                self.rules.add(results.terms.rules)

    @property
    def name(self) -> str:
        names = [setup.name for setup in self.setups] + [path.stem for path in self.exports]
        return ", ".join(dict.fromkeys(names))

    def outcomes(self) -> Outcomes:
        outcomes = Outcomes()
        for path in self.databases:
            with open_results(path) as results:
                for _, _, found in results.by_pairing():
                    found.add_to(outcomes)
        for path in self.exports:
            add_exported_outcomes(path, outcomes)
        return outcomes

    def history(self) -> Iterator[Rating]:
        for path in self.databases:
            with open_results(path) as results:
                yield from results.history()

    def faults(self) -> Iterator[FaultReport]:
        for path in self.databases:
            with open_results(path) as results:
                yield from faults_in(results)
        for path in self.exports:
            for game in read_export(path):
                for fault in game.faults:
                    number = game.typed("id", int | None)
                    if not is_retired(entrant := game.entrant_at(fault.seat)):
                        yield FaultReport(path, number, entrant, fault)

    def seats(self) -> Iterator[tuple[str, Tally, Timing]]:
        """Yield the entrant, tally and timing of each seat of each game.

        An export has no thinking times.
        """
        for path in self.databases:
            with open_results(path) as results:
                yield from seats_in(results)
        for path in self.exports:
            for game in read_export(path):
                if not game.line.values.get("hands"):
                    continue
                tallies = [Tally() for _ in range(min(8, game.typed("rules", Rules).players))]
                try:
                    for hand in replay_export(game, None):
                        add_hand(tallies, hand)
                except Mismatch as error:
                    raise InputError(f"{game.line.where}: {error}.") from None
                for seat, tally in enumerate(tallies):
                    yield game.entrant_at(seat), tally, Timing()
