"""The data for the entrants' pages. Gathering it takes a pass over every game."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from arena.records.key import Entrant, Pairing
from arena.results.sources import faults_in, seats_in
from arena.results.store.reader import Listing, Results, rated_as
from arena.results.tables.faults import FaultGroup, fault_groups
from arena.results.tables.statistics import Statistics, statistics_of
from arena.views.html.game_list import Line
from arena.views.privacy import Reader


class WholeSet(NamedTuple):
    """A set with every rotation stored.

    Until a set is whole its deals are still to be played, so no page shows any of its games.
    """

    number: int
    games: list[int]
    pairing: Pairing


@dataclass
class Catalogue:
    """The data for every entrant's page.

    `sets` are the sets that may be shown. `lines` has each entrant's games that have a replay.
    """

    statistics: dict[str, Statistics]
    faults: list[FaultGroup]
    sets: list[WholeSet] = field(default_factory=list)
    worst_losses: dict[str, Line] = field(default_factory=dict)
    open_faults: set[int] = field(default_factory=set)
    lines: dict[str, list[Line]] = field(default_factory=dict)

    def offer(self, games: Iterable[Listing], retired: frozenset[Entrant]) -> None:
        self.lines = {}
        for game in games:
            for name, line in _lines_of(game, retired):
                self.lines.setdefault(name, []).append(line)


def catalogue_of(results: Results, reader: Reader) -> Catalogue:
    catalogue = Catalogue(statistics_of(seats_in(results)), fault_groups(faults_in(results)))
    worst, first_faults = catalogue.worst_losses, {group.first.game for group in catalogue.faults}
    if reader.games == "none":
        return catalogue
    for games in whole_sets(results):
        key = games[0].key
        catalogue.sets.append(WholeSet(key.set_number, [game.id for game in games], key.pairing))
        catalogue.open_faults.update(game.id for game in games if game.id in first_faults)
        for game in games:
            for name, line in _lines_of(game, results.retired):
                if line.result == "lost" and (name not in worst or line.lead < worst[name].lead):
                    worst[name] = line
    return catalogue


def whole_sets(results: Results) -> Iterator[list[Listing]]:
    """Yield the games of each whole set. A person's game is played once, so it is a set alone."""
    size = 1 if results.terms.is_casual else results.terms.layout.teams
    begun: dict[tuple[Pairing, int], list[Listing]] = defaultdict(list)
    for game in results.listings():
        key = game.key.pairing, game.key.set_number
        begun[key].append(game)
        if len(begun[key]) == size:
            yield begun.pop(key)


def _lines_of(game: Listing, retired: frozenset[Entrant]) -> Iterator[tuple[str, Line]]:
    for team, side in enumerate(game.key.teams):
        line = Line.of(game.id, game.key, game.result, game.scores, team)
        yield from ((rated_as(entrant, retired), line) for entrant in side)
