"""What the entrants' pages show. It takes a pass over every game."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from arena.records.key import Pairing
from arena.results.sources import Sources
from arena.results.store.reader import Results, open_results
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
    games: dict[str, list[int]] = field(default_factory=dict)

    def offer(self, sets: Iterable[WholeSet]) -> None:
        """Let just these sets have replays."""
        games: dict[str, list[int]] = defaultdict(list)
        for each in sets:
            for entrant in each.pairing.entrants:
                games[entrant.name] += each.games
        self.games = {name: sorted(ids) for name, ids in games.items()}


def catalogue_of(path: Path) -> Catalogue:
    with open_results(path) as results:
        sets = _whole_sets(results)
    sources = Sources([path])
    catalogue = Catalogue(statistics_of(sources), fault_groups(sources), sets)
    catalogue.offer(sets)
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
