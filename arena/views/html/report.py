"""The static report: every page, as files that need no server and no network."""

import os
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from arena.results.store.reader import open_results
from arena.review.store import reviewed_games
from arena.views.export import game_line
from arena.views.faults import Reader
from arena.views.html.addresses import entrant_address, game_address
from arena.views.html.catalogue import catalogue_of
from arena.views.html.folder import ReportFolder
from arena.views.html.overview import overview_of
from arena.views.html.pages import PANEL_UNDER_WAY, Pages
from arena.views.html.selection import Selection, select_replays
from arena.views.html.templating import STATIC


class WrittenReport(NamedTuple):
    front: Path
    left_out: str


def write_report(
    path: Path,
    out: Path,
    replays: int,
    reveal: bool,
    logs: bool,
    is_final: bool = False,
    is_over: bool = True,
) -> WrittenReport:
    with open_results(path) as results:
        overview = overview_of(results)
        hides_games = overview.terms.is_panel and not (is_over or reveal)
        catalogue, reviewed = catalogue_of(results, hides_games), frozenset(reviewed_games(results))
        selection = select_replays(catalogue, overview.standings.games, replays, reviewed)
        if hides_games:
            selection = Selection([], PANEL_UNDER_WAY)
        offered = [game for each in selection.sets for game in each.games]
        catalogue.offer(results.listings(offered), results.retired)
    report = ReportFolder(out)
    folder, front = report.folder, report.front
    pages = Pages(
        overview.setup.name,
        Reader(sees_all=logs),
        home=_link(front, folder),
        left_out=selection.note,
        is_final=is_final,
        reviewed=reviewed,
    )

    assets = {folder / "static" / asset.name: asset for asset in STATIC.iterdir()}
    games = {folder / game_address(game): game for each in selection.sets for game in each.games}
    entrants = {
        folder / entrant_address(name, page): (name, page)
        for name in overview.names
        for page in pages.numbers_for(catalogue.lines.get(name, ()))
    }
    export = [report.export, report.receipt] if reveal else []
    report.claim({front, *assets, *games, *entrants, *export})

    for target, asset in assets.items():
        report.write(target, asset.read_text(encoding="utf-8"))
    with open_results(path) as results:
        for target, game in games.items():
            report.write(target, pages.game(results, results.record(game)))
        for target, (name, page) in entrants.items():
            report.write(target, pages.entrant(results, overview, catalogue, name, page))
        if reveal:
            report.write_export(game_line(results, each, reveal) for each in results.records())
    report.write(front, pages.front(overview, reveal, f"{_link(folder, front.parent)}/"))
    return WrittenReport(front, selection.note)


def _link(target: Path, start: Path) -> str:
    return quote(os.fsencode(os.path.relpath(target, start)))
