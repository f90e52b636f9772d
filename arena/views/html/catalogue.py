"""What the entrants' pages show. It takes a pass over every game."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from arena.records.key import Entrant, Pairing
from arena.results.sources import faults_in, seats_in
from arena.results.store.reader import Results, rated_as
from arena.results.tables.faults import FaultGroup, fault_groups
from arena.results.tables.statistics import Statistics, statistics_of


class WholeSet(NamedTuple):
    """A duplicate set with every rotation stored. Until then its deals are still to be played,
    so no page shows any of its games."""

    number: int
    games: list[int]
    pairing: Pairing


@dataclass
class Catalogue:
    """`games` are the ids of those with a replay, by entrant and rising."""

    statistics: dict[str, Statistics]
    faults: list[FaultGroup]
    sets: list[WholeSet]
    retired: frozenset[Entrant]
    games: dict[str, list[int]] = field(default_factory=dict)

    def offer(self, sets: Iterable[WholeSet]) -> None:
        """Let just these sets have replays."""
        games: dict[str, list[int]] = defaultdict(list)
        for each in sets:
            for entrant in each.pairing.entrants:
                games[rated_as(entrant, self.retired)] += each.games
        self.games = {name: sorted(ids) for name, ids in games.items()}


def catalogue_of(results: Results) -> Catalogue:
    statistics, faults = statistics_of(seats_in(results)), fault_groups(faults_in(results))
    catalogue = Catalogue(statistics, faults, _whole_sets(results), results.retired)
    catalogue.offer(catalogue.sets)
    return catalogue


def _whole_sets(results: Results) -> list[WholeSet]:
    found: dict[tuple[Pairing, int], list[int]] = defaultdict(list)
    for game in results.listings():
        found[game.key.pairing, game.key.set_number].append(game.id)
    return [
        WholeSet(number, games, pairing)
        for (pairing, number), games in found.items()
        if len(games) == len(pairing.sides)
    ]
