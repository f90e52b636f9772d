"""The data for the front page. It needs only the games' outcomes, so it is quick to remake."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import msgspec

from arena.records.terms import Terms
from arena.results.store.follower import Follower
from arena.results.store.reader import Results
from arena.results.store.setup import Setup
from arena.results.tables.standings import Standings, standings_from
from arena.results.tables.totals import Totals
from arena.tournament.formats import format_of
from arena.tournament.formats.base import Tie
from arena.views.faults import reason_text
from arena.views.privacy import PUBLIC, Reader
from arena.views.tables.details import rounds_data
from arena.views.tables.standings import Placed, placings
from arena.views.tables.summary import rounds_in


@dataclass(frozen=True)
class Overview:
    """The front page's data. `planned` counts the present entrants' games, played or not."""

    setup: Setup
    terms: Terms
    standings: Standings
    totals: Totals
    rounds: list[list[Tie]]
    planned: int

    @property
    def names(self) -> list[str]:
        """The names of all the entrants that have a page, best first."""
        standings = self.standings
        ranked = [placed.row.name for placed in self.placings]
        return [*ranked, *standings.waiting, *(entrant.name for entrant in standings.unranked)]

    @property
    def is_knockout(self) -> bool:
        return self.setup.traits.eliminates

    @cached_property
    def placings(self) -> list[Placed]:
        return placings(self.standings, self.rounds if self.is_knockout else ())

    def data(self, reader: Reader) -> dict[str, Any]:
        """Return the standings as `arena standings --format json` gives them."""
        data: dict[str, Any] = msgspec.to_builtins(self.standings)
        data["unranked"] = [
            {"name": entrant.name, "reason": reason_text(entrant, reader)}
            for entrant in self.standings.unranked
        ]
        return data | (rounds_data(self.rounds, self.is_knockout) if self.rounds else {})


def overview_of(
    results: Results, follower: Follower | None = None, reader: Reader = PUBLIC
) -> Overview:
    """Sum up the games. A `follower` that has read the file before reads only what has changed.

    An entrant with no game in `results` is included only if the `reader` knows of it.
    """
    follower = follower or Follower()
    follower.catch_up(results)
    setup, terms, totals = reader.setup(results.setup), results.terms, Totals(follower.outcomes)
    # A comparison stops when it knows its answer, so it has no plan to fall short of.
    has_plan = setup.entrants and not setup.traits.is_experiment and not terms.is_casual
    return Overview(
        setup=setup,
        terms=terms,
        standings=standings_from(follower.outcomes, totals, [setup], setup.name),
        totals=totals,
        rounds=rounds_in(results),
        planned=format_of(setup, terms.layout).games() if has_plan else 0,
    )
