"""A sheet of marks: the roster's own columns, and then each contestant's upload and results."""

import math
from collections.abc import Iterable

from arena.contest.final import final_of
from arena.contest.ledger.contents import Contents
from arena.contest.organiser.actions import Organiser
from arena.results.sources import Sources
from arena.results.store.database import has_results
from arena.results.store.setup import Setup
from arena.results.tables.crosstable import HeadToHead, crosstable_of
from arena.results.tables.standings import Standing, standings_from
from arena.results.tables.totals import Totals
from arena.tournament.formats.knockout import finishes
from arena.views.tables.summary import rounds_of
from arena.views.tables.table import Cell, Table

_Z = 1.96
_OF_A_STANDING = ("rank", "elo", "elo_low", "elo_high", "games", "wins", "draws", "losses",
                  "forfeits")  # fmt: skip


def marks_table(organiser: Organiser) -> Table:
    """Of the final once it has begun. Its notes say if these may still change."""
    contents = (ledger := organiser.ledger).read()
    final = contents.facts.final
    path = final_of(ledger.results) if final else ledger.results
    sources = Sources([path] if contents.facts.seed_sha256 or has_results(path) else [])
    setup = next(iter(sources.setups), Setup(""))
    totals = Totals(outcomes := sources.outcomes())
    standings = standings_from(outcomes, totals, [setup], "").standings
    rated, met = {row.name: row for row in standings}, crosstable_of(totals, columns=totals.names)

    people = contents.contestants
    entered = (each.name for each in setup.entrants if each.name not in setup.house)
    names = list(dict.fromkeys([*people, *(entered if setup.house or not people else ())]))
    columns = list(dict.fromkeys(column for each in people.values() for column in each.roster))
    ours = ["entrant", "status", "upload", "uploaded", *_OF_A_STANDING]
    for prefix in ("score", *(f"vs {house}" for house in setup.house)):
        ours += [prefix, f"{prefix}_low", f"{prefix}_high"]
    places = finishes(rounds_of(sources)) if setup.format == "knockout" else None
    ours += ["place"] * (places is not None)
    rows: list[list[Cell]] = []
    for name in names:
        roster, upload = people[name].roster if name in people else {}, contents.playing.get(name)
        status = _status(name, rated.get(name), contents)
        row, cells = rated.get(name) if status == "ranked" else None, met.get(name, {})
        rows.append(
            [
                *(roster.get(column, "") for column in columns),
                name,
                status,
                upload.id if upload else None,
                upload.received.isoformat(timespec="seconds") if upload else None,
                *(getattr(row, key) if row else None for key in _OF_A_STANDING),
                *_score(cells.values() if row else ()),
                *(c for h in setup.house for c in _score([cells[h]] if row and h in cells else ())),
            ]
        )
        if places is not None:
            rows[-1].append(places[name].place if row and name in places else None)
    notes = []
    if not (final and final.is_finished):
        notes = ["The final is not over." if final else "These are from before the final."]
    headers = [*columns, *(f"arena {each}" if each in columns else each for each in ours)]
    organiser.note("Exported the marks.")
    return Table(headers, rows, range(len(columns) + 2), notes=notes)


def _status(name: str, row: Standing | None, contents: Contents) -> str:
    if removal := contents.removal_of(name):
        return removal.how
    if row:
        return "ranked"
    if name in contents.playing or name not in contents.contestants:
        return "no games"
    if name not in contents.latest:
        return "no upload"
    return "failed" if contents.latest[name].state == "failed" else "not checked"


def _score(cells: Iterable[HeadToHead]) -> list[Cell]:
    """The share of the points, with Wilson's 95% interval. That takes the games as independent,
    which is cautious, since a set's games cancel much of each other's luck."""
    cells = list(cells)
    if not (games := sum(each.games for each in cells)):
        return [None] * 3
    share, spread = sum(each.wins + each.draws / 2 for each in cells) / games, _Z**2 / games
    centre = (share + spread / 2) / (1 + spread)
    half = math.sqrt(spread * share * (1 - share) + spread**2 / 4) / (1 + spread)
    return [round(value, 4) + 0.0 for value in (share, centre - half, centre + half)]
