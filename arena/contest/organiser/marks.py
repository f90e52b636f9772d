"""A sheet of marks: the roster's own columns, and then each student's bot and its results."""

import math
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from arena.bots.packages.left_out import left_out_text
from arena.contest.final import final_of
from arena.contest.ledger.contents import Contents, Upload
from arena.contest.organiser.actions import Organiser
from arena.contest.organiser.matching import match_hand_ins
from arena.contest.organiser.progress import NOTHING, gist, progress_of
from arena.contest.organiser.roster import OUR_COLUMNS, Roster, Student
from arena.contest.revealing import why_unfinished
from arena.errors import InputError
from arena.results.paths import has_been_served
from arena.results.sources import Sources
from arena.results.store.database import has_results
from arena.results.store.setup import Setup
from arena.results.tables.crosstable import HeadToHead, crosstable_of
from arena.results.tables.standings import standings_from
from arena.results.tables.totals import Totals
from arena.text import listing, shorten
from arena.tournament.config.settings import Tournament
from arena.tournament.formats.knockout import finishes
from arena.tournament.take_over import by_stored_name
from arena.views.tables.standings import groups_caveat
from arena.views.tables.summary import rounds_of
from arena.views.tables.table import Cell, Table

_Z = 1.96
_EXPORTED = "Exported the marks."
_OF_A_STANDING = ("rank", "elo", "elo_low", "elo_high", "games", "wins", "draws", "losses",
                  "forfeits")  # fmt: skip


class _Line(NamedTuple):
    """Whom a row is about. With no `status`, the results give it."""

    roster: Mapping[str, str]
    entrant: str
    status: str = ""
    why: str = ""
    upload: Upload | None = None


def marks_table(organiser: Organiser, roster: Roster | None = None) -> Table:
    """Of a site, and of its final once that has begun. The notes say if they may still change."""
    tournament, ledger = organiser.tournament, organiser.ledger
    contents = ledger.read()
    if roster and contents.uploads:
        raise InputError(
            "This contest has taken uploads, so its marks follow those who were invited. Leave the "
            "roster out. For its columns in the sheet, give it to `arena invite` first."
        )
    final = contents.facts.final
    path = final_of(ledger.results) if final else ledger.results
    sources = Sources([path] if contents.facts.seed_sha256 or has_results(path) else [])
    whys = {each.name: gist(each.why) for each in progress_of(tournament, ledger).contestants}
    if roster:
        students, own = roster.students, {}
    else:
        students = [Student(name, each.roster, 0) for name, each in contents.contestants.items()]
        own = {name: _line_of(name, contents, whys[name]) for name in contents.contestants}
    lines, notes = _lines(tournament, sources, students, own)
    lines = [
        line._replace(status=removal.how, why=removal.reason)
        if (removal := contents.removal_of(line.entrant))
        else line
        for line in lines
    ]
    if not (has_been_served(ledger.results) or contents.facts.seed_sha256):
        notes += _run_notes(tournament, sources)
    elif not (final and final.is_finished):
        notes.append("The final is not over." if final else "These are from before the final.")
    if (logged := organiser.note(_EXPORTED)) != _EXPORTED:
        notes.append(logged)
    return _sheet(sources, lines, notes)


def marks_of_run(tournament: Tournament, results: Path, roster: Roster | None) -> Table:
    """Of a tournament that has no site."""
    if not has_results(results):
        raise InputError(
            f"{tournament.source} has no games in {results}, and no site. Play them with "
            "`arena run`, or name another file with --out."
        )
    sources = Sources([results])
    lines, notes = _lines(tournament, sources, roster.students if roster else [], {})
    return _sheet(sources, lines, notes + _run_notes(tournament, sources))


def _line_of(name: str, contents: Contents, why: str) -> _Line:
    row = contents.contestants[name].roster
    if upload := contents.playing.get(name):
        return _Line(row, name, upload=upload)
    if name not in contents.latest:
        return _Line(row, name, NOTHING)
    has_failed = contents.latest[name].state == "failed"
    return _Line(row, name, "failed" if has_failed else "not checked", why)


def _lines(
    tournament: Tournament, sources: Sources, students: Sequence[Student], own: Mapping[str, _Line]
) -> tuple[list[_Line], list[str]]:
    """One for each student, and then one for each hand-in that is nobody's. `own` are those of a
    site's contestants, whose uploads come before anything in the tournament's folder."""
    setup = next(iter(sources.setups), Setup("", house=tournament.house))
    entries = by_stored_name(tournament.entries, _entered(setup))
    # Only a panel and a site have house bots. A sample is nobody's work, wherever it plays.
    house = setup.house or (tournament.usual_house if own else ())

    def is_hand_in(name: str) -> bool:
        entry = entries.get(name)
        return not (name in own or name in house or (students and entry and entry.is_sample))

    found = [name for name, each in entries.items() if each.is_found and not tournament.teams]
    names = [*_entered(setup), *found]
    hand_ins = {n: entries.get(n) for n in names if is_hand_in(n)}
    if not students:
        return [_Line({}, name) for name in hand_ins], []
    matches = match_hand_ins(students, hand_ins)
    lines = []
    for number, student in enumerate(students):
        row = {key: cell for key, cell in student.row.items() if key not in OUR_COLUMNS}
        line = own.get(student.name) or _Line(row, "", NOTHING)
        if line.status == NOTHING and number in matches.entrants:
            line = _Line(row, matches.entrants[number])
        elif line.status == NOTHING and number in matches.in_doubt:
            line = line._replace(status="unmatched")
        lines.append(line)
    placed = {line.entrant for line in lines}
    return lines + [_Line({}, name) for name in hand_ins if name not in placed], matches.notes


def _entered(setup: Setup) -> list[str]:
    return [each.name for each in setup.entrants] + [each.name for each in setup.unranked]


def _run_notes(tournament: Tournament, sources: Sources) -> list[str]:
    known = {name for setup in sources.setups for name in _entered(setup)}
    reasons = [reason for path in sources.databases if (reason := why_unfinished(path))]
    entrants = tournament.teams or by_stored_name(tournament.entries, known)
    if late := [name for name in entrants if name not in known]:
        reasons.append(f"there are no games of {shorten(listing(late), 300)}")
    return [f"These marks may change: {reason}. `arena run` plays the rest." for reason in reasons]


def _sheet(sources: Sources, lines: Sequence[_Line], notes: list[str]) -> Table:
    notes = [*(f"The games were read from {path}." for path in sources.databases), *notes]
    setup = next(iter(sources.setups), Setup(""))
    totals = Totals(outcomes := sources.outcomes())
    standings = standings_from(outcomes, totals, [setup], "")
    rated = {row.name: row for row in standings.standings}
    met = crosstable_of(totals, columns=totals.names)
    broken = {each.name: gist(each.reason) for each in setup.unranked}
    places = finishes(rounds_of(sources)) if setup.format == "knockout" else None

    columns = list(dict.fromkeys(column for line in lines for column in line.roster))
    ours = ["entrant", "status", "upload", "uploaded", *_OF_A_STANDING]
    for prefix in ("score", *(f"vs {house}" for house in setup.house)):
        ours += [prefix, f"{prefix}_low", f"{prefix}_high"]
    ours += [*["place"] * (places is not None), "why"]
    rows: list[list[Cell]] = []
    for roster, name, status, why, upload in lines:
        row, cells = None if status else rated.get(name), met.get(name, {})
        against = [cells.get(house, HeadToHead()) for house in setup.house]
        is_broken = name in broken and not upload
        place = places[name].place if row and places and name in places else None
        rows.append(
            [
                *(roster.get(column, "") for column in columns),
                name,
                status or ("ranked" if row else "failed" if is_broken else "no games"),
                upload.id if upload else None,
                upload.received.isoformat(timespec="seconds") if upload else None,
                *(getattr(row, key) if row else None for key in _OF_A_STANDING),
                *_score(cells.values(), row.games if row else 0),
                *(cell for each in against for cell in _score([each], each.games if row else 0)),
                *[place] * (places is not None),
                why or broken.get(name) or left_out_text(setup.left_out.get(name, ())),
            ]
        )
    headers = [*columns, *(f"arena {each}" if each in columns else each for each in ours)]
    return Table(headers, rows, range(len(columns) + 2), notes=notes + groups_caveat(standings))


def _score(cells: Collection[HeadToHead], games: int) -> list[Cell]:
    """The share of the points, with Wilson's 95% interval. That takes the games as independent,
    which is cautious, since a set's games cancel much of each other's luck. A game with
    several opponents is in several `cells`, and is still one game."""
    if not (games and (meetings := sum(each.games for each in cells))):
        return [None] * 3
    share, spread = sum(each.wins + each.draws / 2 for each in cells) / meetings, _Z**2 / games
    centre = (share + spread / 2) / (1 + spread)
    half = math.sqrt(spread * share * (1 - share) + spread**2 / 4) / (1 + spread)
    return [round(value, 4) + 0.0 for value in (share, centre - half, centre + half)]
