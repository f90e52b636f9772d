"""The three pages that a report and a site share: standings, an entrant and a game."""

import shlex
from collections.abc import Mapping, Sized
from dataclasses import dataclass
from typing import Any

from arena.records.record import GameRecord
from arena.results.store.reader import Results
from arena.results.tables.crosstable import crosstable_of
from arena.results.verify import seed_digest
from arena.review.findings import Finding
from arena.review.store import judgements_on, reviewed_games
from arena.review.summary import known_habits
from arena.views.html.addresses import game_address
from arena.views.html.catalogue import Catalogue
from arena.views.html.chart import chart_of, history_chart
from arena.views.html.game_list import Choice
from arena.views.html.names import short_names
from arena.views.html.overview import Overview
from arena.views.html.selection import DEFAULT_REPLAYS
from arena.views.html.templating import as_data_address, environment
from arena.views.html.viewer import viewer_data
from arena.views.privacy import Reader
from arena.views.tables import details, standings

PANEL_UNDER_WAY = (
    "Every entrant gets the same deals, so no game is shown until all have played them."
)
# A report's page is sorted in the browser, so it has all the games that there usually are.
GAMES_PER_PAGE, GAMES_PER_LIVE_PAGE = DEFAULT_REPLAYS, 50
# A wider crosstable can't be read, and grows with the square of the field.
CROSSTABLE_ENTRANTS = 40
_HEADING_LETTERS = 14


@dataclass(frozen=True)
class Pages:
    """A renderer of pages, for one reader of one report or site.

    `home` is the front page's address. `left_out` says which games have no replay.
    """

    tournament: str
    reader: Reader
    live: bool = False
    home: str = "index.html"
    left_out: str = ""
    is_final: bool = False
    games_prefix: str = ""
    has_tables: bool = False
    stands_alone: bool = False
    """Whether each page must hold all that it needs, and link to no other."""
    is_framed: bool = False
    """Whether the workbench shows the page in a frame."""

    def static(self, root: str, name: str) -> str:
        """Return the address of a style sheet, a script or a picture."""
        return as_data_address(name) if self.stands_alone else f"{root}static/{name}"

    @property
    def links(self) -> list[tuple[str, str]]:
        """The links in the bar at the top. A table on someone's own machine has no other page."""
        play = [("play.html", "Play")] if self.has_tables else []
        if self.stands_alone:
            return []
        if not self.live:
            return play or [(self.home, "Standings")]
        manual = [("rules.html", "Rules"), ("protocol.html", "Protocol")]
        own = [("workbench.html", "Workbench"), ("bot.html", "Your bot")]
        own.append(("feedback.html", "Feedback"))
        return [(self.home, "Standings"), *own, *play, *manual]

    def game_address(self, game_id: int) -> str:
        return game_address(game_id, self.games_prefix)

    @property
    def page_size(self) -> int:
        return GAMES_PER_LIVE_PAGE if self.live else GAMES_PER_PAGE

    def numbers_for(self, lines: Sized) -> range:
        """Return the numbers of the pages that a list of games takes."""
        return range(1, max(1, -(-len(lines) // self.page_size)) + 1)

    def render(self, template: str, root: str = "", **values: Any) -> str:
        """Render a template. `root` leads from the page to the top of the report or site."""
        return environment().get_template(template).render(site=self, root=root, **values)

    def front(
        self,
        overview: Overview,
        root: str = "",
        reviewed: Mapping[str, int] | None = None,
        **live: Any,
    ) -> str:
        """Render the standings. `reviewed` counts, by entrant, the games that show its review."""
        rows, seed = overview.standings.standings, overview.terms.seed
        anchor = next((row.name for row in rows if row.name == overview.setup.anchor), None)
        crossed = [placed.row.name for placed in overview.placings[:CROSSTABLE_ENTRANTS]]
        # A panel's entrants meet only the house bots, which may well not be among the top.
        house_bots = [row.name for row in rows if row.name in overview.setup.house]
        columns = house_bots[:CROSSTABLE_ENTRANTS] if overview.terms.is_panel else crossed
        labelled = [*crossed, *columns]
        return self.render(
            "live_standings.html" if live else "standings.html",
            root,
            overview=overview,
            chart=chart_of(rows),
            words=standings,
            reviewed=reviewed,
            head_to_head=details.head_to_head_legend(overview.terms.layout.teams),
            crossed=crossed,
            columns=columns,
            crosstable=crosstable_of(overview.totals, crossed, columns),
            headings=dict(zip(labelled, short_names(labelled, _HEADING_LETTERS), strict=True)),
            rounds=[
                (details.round_name(number, ties, overview.is_knockout), ties)
                for number, ties in enumerate(overview.rounds, 1)
            ],
            champion=overview.is_knockout and details.champion(overview.rounds),
            digest=seed_digest(seed),
            seed=seed if self.reader.sees_seed else None,
            anchor=anchor and shlex.quote(anchor),
            **live,
        )

    def entrant(
        self, results: Results, overview: Overview, catalogue: Catalogue, name: str, page: int,
        choice: Choice | None = None,
    ) -> str:  # fmt: skip
        """Render one page of an entrant's games. On a live site the newest games come first."""
        choice, listed = choice or Choice(), catalogue.lines.get(name, [])
        replayable = {line.game for line in listed}
        judged = reviewed_games(results, replayable)
        reviewed = {game for game, entrants in judged.items() if name in entrants}
        lines = choice.among(listed[:: -1 if self.live else 1], reviewed)
        last_page = self.numbers_for(lines)[-1]
        page = min(page, last_page)
        shown = lines[(page - 1) * self.page_size : page * self.page_size]
        met = crosstable_of(overview.totals, [name]).get(name, {})
        statistics = catalogue.statistics.get(name)
        return self.render(
            "entrant.html",
            "../",
            name=name,
            overview=overview,
            placed=next((placed for placed in overview.placings if placed.row.name == name), None),
            words=standings,
            statistics=statistics and _labelled(details.statistics_cells(statistics)),
            legend=details.STATISTICS_LEGEND,
            opponents=[(other, met[other]) for other in overview.names if other in met],
            faults=[group for group in catalogue.faults if group.first.entrant == name],
            open_faults=catalogue.open_faults,
            replayable=replayable,
            reviewed=sorted(reviewed),
            habits=known_habits(results, name, reviewed) if reviewed else None,
            address_of=lambda game: f"../{self.game_address(game)}",
            worst=catalogue.worst_losses.get(name),
            games=[(line, results.record(line.game)) for line in shown],
            history=history_chart(results.history(name)),
            choice=choice,
            page=page,
            last_page=last_page,
        )

    def own_game(self, results: Results, record: GameRecord, seat: int) -> str:
        """Render a game for the person who just played it. Its bots have no pages to link to."""
        habits = known_habits(results, record.key.seats(results.terms.layout)[seat])
        return self.game(results, record, way_back=("play.html", "table"), habits=habits)

    def practice_game(self, results: Results, record: GameRecord) -> str:
        return self.game(results, record, "practice", way_back=("workbench.html", "workbench"))

    def game(
        self, results: Results, record: GameRecord, stage: str = "",
        way_back: tuple[str, str] | None = None, habits: list[Finding] | None = None,
    ) -> str:  # fmt: skip
        """Render a game's replay.

        A game that is no part of a tournament has a `way_back`: an address, and its name. `habits`
        are those of the person who played the game.
        """
        terms = results.terms
        seats = record.key.seats(terms.layout)
        judged = judgements_on(results.path, terms, record)
        record = self.reader.record(record, terms.layout)
        same_deals = set() if self.stands_alone else set(results.same_deals(record.key))
        return self.render(
            "game.html",
            "../",
            game=record,
            seats=seats,
            stage=stage,
            way_back=way_back,
            present=() if way_back or self.stands_alone else results.setup.entrants,
            data=viewer_data(terms, record, self.reader, judged),
            is_reviewed=bool(judged),
            habits=habits,
            # The next game comes first, so following each page's first link goes round the set.
            others=sorted(same_deals - {record.id}, key=lambda other: (other < record.id, other)),
            logs=[(seat, trail.log) for seat, trail in sorted(record.trails.items()) if trail.log],
        )


def _labelled(cells: list[str]) -> list[tuple[str, str]]:
    headings = [heading for heading, _, _ in details.STATISTICS]
    return list(zip(headings, cells, strict=True))
