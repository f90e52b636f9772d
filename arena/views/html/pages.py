"""The three pages that a report and a site share: standings, an entrant and a game."""

import shlex
from dataclasses import dataclass
from typing import Any

from arena.records.record import GameRecord
from arena.results.outcomes import outcome_of, result_of
from arena.results.store.reader import Results
from arena.results.tables.crosstable import crosstable_of
from arena.results.verify import seed_digest
from arena.review.store import judgements_on
from arena.views.faults import Reader
from arena.views.html.addresses import game_address
from arena.views.html.catalogue import Catalogue
from arena.views.html.chart import chart_of, history_chart
from arena.views.html.overview import Overview
from arena.views.html.templating import environment
from arena.views.html.viewer import viewer_data
from arena.views.tables import details, standings

PANEL_UNDER_WAY = "Every entrant gets the same deals, so no game is shown until the panel is over."
GAMES_PER_PAGE = 50
# A wider crosstable can't be read, and grows with the square of the field.
CROSSTABLE_ENTRANTS = 40


def games_pages(catalogue: Catalogue, name: str) -> range:
    return range(1, max(1, -(-len(catalogue.games.get(name, ())) // GAMES_PER_PAGE)) + 1)


@dataclass(frozen=True)
class Pages:
    """`home` is the front page's address. `left_out` says which games have no replay."""

    tournament: str
    reader: Reader
    live: bool = False
    home: str = "index.html"
    left_out: str = ""
    is_final: bool = False
    games_prefix: str = ""
    reviewed: frozenset[int] = frozenset()

    def game_address(self, game_id: int) -> str:
        return game_address(game_id, self.games_prefix)

    def render(self, template: str, root: str = "", **values: Any) -> str:
        """`root` leads from the page to the top of the report or site."""
        return environment().get_template(template).render(site=self, root=root, **values)

    def front(self, overview: Overview, reveal: bool = False, root: str = "", **live: Any) -> str:
        rows, seed = overview.standings.standings, overview.terms.seed
        anchor = next((row.name for row in rows if row.name == overview.setup.anchor), None)
        crossed = [row.name for row in rows[:CROSSTABLE_ENTRANTS]]
        return self.render(
            "live_standings.html" if live else "standings.html",
            root,
            overview=overview,
            chart=chart_of(rows),
            words=standings,
            crossed=crossed,
            crosstable=crosstable_of(overview.totals, crossed, crossed),
            rounds=details.rounds_table(overview.rounds, overview.is_knockout),
            digest=seed_digest(seed),
            seed=seed if reveal else None,
            anchor=anchor and shlex.quote(anchor),
            **live,
        )

    def entrant(
        self, results: Results, overview: Overview, catalogue: Catalogue, name: str, page: int
    ) -> str:
        """On a live site the newest games come first."""
        ids = catalogue.games.get(name, [])[:: -1 if self.live else 1]
        shown = ids[(page - 1) * GAMES_PER_PAGE : page * GAMES_PER_PAGE]
        met = crosstable_of(overview.totals, [name]).get(name, {})
        statistics = catalogue.statistics.get(name)
        return self.render(
            "entrant.html",
            "../",
            name=name,
            overview=overview,
            row=next((row for row in overview.standings.standings if row.name == name), None),
            words=standings,
            statistics=statistics and _labelled(details.statistics_cells(statistics)),
            legend=details.STATISTICS_LEGEND,
            opponents=[(other, met[other]) for other in overview.names if other in met],
            faults=[group for group in catalogue.faults if group.first.entrant == name],
            replayable=set(ids),
            games=[_from_side_of(name, game) for game in map(results.record, shown)],
            history=history_chart(results.history(name)),
            page=page,
            last_page=games_pages(catalogue, name)[-1],
        )

    def game(self, results: Results, record: GameRecord, stage: str = "") -> str:
        terms = results.terms
        seats = record.key.seats(terms.layout)
        judged = judgements_on(results.path, terms, record)
        return self.render(
            "game.html",
            "../",
            game=record,
            seats=seats,
            stage=stage,
            present=results.setup.entrants,
            data=viewer_data(terms, record, self.reader, judged),
            is_reviewed=bool(judged),
            others=[each for each in results.same_deals(record.key) if each != record.id],
            logs=[
                (seat, trail.log)
                for seat, trail in sorted(record.trails.items())
                if trail.log and self.reader.sees(seats[seat])
            ],
        )


def _labelled(cells: list[str]) -> list[tuple[str, str]]:
    return [(each[0], cell) for each, cell in zip(details.STATISTICS, cells, strict=True)]


def _from_side_of(name: str, game: GameRecord) -> tuple[GameRecord, int, str]:
    """The game, the entrant's team in it, and its outcome."""
    team = next(n for n, side in enumerate(game.key.teams) if name in (e.name for e in side))
    result = result_of(game.places, None)
    return game, team, outcome_of(result[team], result)
