"""The lines of a sheet of marks. Each is about a student, or a hand-in that is nobody's."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from arena.bots.source.entry import Entry
from arena.course.lateness import days_given, days_late
from arena.course.matching import match_hand_ins
from arena.course.roster import Student
from arena.results.store.reader import open_results
from arena.results.store.setup import Setup
from arena.tournament.config.settings import Tournament
from arena.tournament.take_over import by_stored_name

NOTHING, UNMATCHED, NO_GAMES = "no upload", "unmatched", "no games"


@dataclass(frozen=True)
class Line:
    """A line of a sheet of marks, before its results are added.

    An empty `status` is filled in from the results. `not_final` says why the mark may change.
    `is_open` means that the student may still hand in, and that nobody else need wait for them.
    """

    student: Student | None
    entrant: str = ""
    matched_by: str = ""
    status: str = ""
    why: str = ""
    error: str = ""
    """The whole error message, if the bot could not be built or failed its check."""
    upload: int | None = None
    uploaded: datetime | None = None
    days_late: int | None = None
    not_final: str = ""
    is_open: bool = False


@dataclass
class Class:
    """A course's tournament, results and lines, from which its marks are made.

    `results` is None before play has begun.
    """

    tournament: Tournament
    results: Path | None
    lines: list[Line]
    notes: list[str] = field(default_factory=list)


def class_of(
    tournament: Tournament,
    results: Path | None,
    students: Sequence[Student],
    invited: Mapping[int, Line] | None = None,
    contestants: Collection[str] = (),
) -> Class:
    """Make a line for each student, and then one for each hand-in that is nobody's.

    On a site, the lines of those who were `invited` are known already, by their place among the
    `students`. What the site's `contestants` upload comes before any hand-in in a folder.
    """
    invited = invited or {}
    hand_ins = _hand_ins(tournament, results, contestants, bool(students))
    receipts = {name: entry.receipt if entry else None for name, entry in hand_ins.items()}
    matches = match_hand_ins(students, receipts) if students and hand_ins else None

    def handed_in(student: Student | None, name: str, matched_by: str = "") -> Line:
        days = days_late(student, receipts[name], tournament.closes)
        return Line(student, name, matched_by, days_late=days)

    lines = []
    for number, student in enumerate(students):
        line = invited.get(number) or Line(student, status=NOTHING)
        if matches and line.status == NOTHING and number in matches.found:
            line = handed_in(student, *matches.found[number])
        elif matches and line.status == NOTHING and number in matches.doubts:
            line = replace(line, status=UNMATCHED, why=matches.doubts[number])
        lines.append(line)
    placed = {line.entrant for line in lines}
    lines += [handed_in(None, name) for name in hand_ins if name not in placed]
    made = Class(
        tournament, results, list(map(_with_days_given, lines)), matches.notes if matches else []
    )
    if tournament.scheme and tournament.scheme.late:
        _note_unknown_lateness(made, hand_ins)
    return made


def _hand_ins(
    tournament: Tournament, results: Path | None, contestants: Collection[str], has_roster: bool
) -> dict[str, Entry | None]:
    """Return the students' bots other than uploads, each with its entry if that still exists."""
    setup = Setup("", house=tournament.house)
    if results:
        with open_results(results) as stored:
            setup = stored.setup
    entries = by_stored_name(tournament.entries, setup.names)
    # Only a panel and a site have house bots. A sample is nobody's work, wherever it plays.
    house_bots = setup.house or (tournament.usual_house if contestants else ())
    samples = [name for name, entry in entries.items() if entry.is_sample and has_roster]
    others = {*contestants, *house_bots, *samples}
    found = [name for name, entry in entries.items() if entry.is_found and not tournament.teams]
    return {name: entries.get(name) for name in (*setup.names, *found) if name not in others}


def _with_days_given(line: Line) -> Line:
    days = days_given(line.student) if line.student else None
    return line if days is None else replace(line, days_late=days)


def _note_unknown_lateness(made: Class, hand_ins: Mapping[str, Entry | None]) -> None:
    advice = "Give the roster a column `days_late`, or set `closes` if the download has times."
    unknown = set()
    for number, line in enumerate(made.lines):
        if line.entrant in hand_ins and line.days_late is None:
            entry = hand_ins[line.entrant]
            if entry and entry.receipt and entry.receipt.is_late:
                reason = f"{entry.receipt.site} calls it late, and does not say by how much."
                made.lines[number] = replace(line, not_final=f"{reason} {advice}")
            else:
                unknown.add(line.entrant)
    if unknown:
        made.notes.append(
            f"Nothing says when {len(unknown):,} of the bots were handed in, so they lose nothing "
            f"for lateness. {advice}"
        )
