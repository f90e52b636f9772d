"""The static report: every page, as files that need no server and no network."""

import os
from collections import Counter
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from arena.results.exports.anonymous import anonymous
from arena.results.store.reader import Results, open_results
from arena.review.store import reviewed_games
from arena.userfiles.paths import path_from
from arena.views.export import game_line
from arena.views.html.addresses import entrant_address, game_address
from arena.views.html.catalogue import catalogue_of
from arena.views.html.folder import ReportFolder
from arena.views.html.overview import overview_of
from arena.views.html.pages import PANEL_UNDER_WAY, Pages
from arena.views.html.selection import Selection, select_replays
from arena.views.html.templating import STATIC
from arena.views.privacy import Reader, needs_anonymity, report_reader

_ANONYMOUS = (
    "A panel's entrants and games are numbered at random here. `arena report --names` names them."
)


class WrittenReport(NamedTuple):
    front: Path
    left_out: str


def write_report(
    path: Path,
    out: Path,
    replays: int,
    reveal: bool,
    logs: bool,
    names: bool = False,
    is_final: bool = False,
    is_over: bool = True,
) -> WrittenReport:
    with open_results(path) as stored:
        is_anonymous = needs_anonymity(stored, names, logs)
        with anonymous(stored) if is_anonymous else nullcontext(stored) as results:
            reader = report_reader(results, logs, reveal, is_over)
            remark = _ANONYMOUS if is_anonymous else ""
            return _write(results, reader, out, replays, is_final, remark)


def _write(
    results: Results, reader: Reader, out: Path, replays: int, is_final: bool, remark: str
) -> WrittenReport:
    overview = overview_of(results)
    catalogue, reviewed = catalogue_of(results, reader), reviewed_games(results)
    selection = select_replays(catalogue, overview.standings.games, replays, reviewed.keys())
    if reader.games == "none":
        selection = Selection([], PANEL_UNDER_WAY)
    offered = [game for whole_set in selection.sets for game in whole_set.games]
    catalogue.offer(results.listings(offered), results.retired)
    report = ReportFolder(out)
    folder, front = report.folder, report.front
    pages = Pages(
        overview.setup.name,
        reader,
        home=_link(front, folder),
        left_out=f"{selection.note} {remark}".strip(),
        is_final=is_final,
    )

    assets = {folder / "static" / asset.name: asset for asset in STATIC.iterdir()}
    games = {folder / game_address(game): game for game in offered}
    entrants = {
        folder / entrant_address(name, page): (name, page)
        for name in overview.names
        for page in pages.numbers_for(catalogue.lines.get(name, ()))
    }
    export = [report.export, report.receipt] if reader.sees_seed else []
    report.claim({front, *assets, *games, *entrants, *export})

    for target, asset in assets.items():
        report.write(target, asset.read_text(encoding="utf-8"))
    for target, game in games.items():
        report.write(target, pages.game(results, results.record(game)))
    for target, (name, page) in entrants.items():
        report.write(target, pages.entrant(results, overview, catalogue, name, page))
    # The export and the front page may hold the seed, so they are written last.
    if export:
        report.write_export(game_line(results, record, reader) for record in results.records())
    reviews = Counter(
        name
        for name in overview.names
        for line in catalogue.lines.get(name, ())
        if name in reviewed.get(line.game, ())
    )
    report.write(front, pages.front(overview, f"{_link(folder, front.parent)}/", reviews))
    return WrittenReport(front, pages.left_out)


def _link(target: Path, start: Path) -> str:
    return quote(os.fsencode(path_from(start, target)))
