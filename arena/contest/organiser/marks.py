"""A site's class: its people, and the upload that each is marked on."""

from dataclasses import replace
from pathlib import Path

from msgspec import structs

from arena.contest.deadlines import deadline, has_passed, may_upload
from arena.contest.final import final_of, has_newer_upload, with_late_work
from arena.contest.ledger import Ledger
from arena.contest.ledger.contents import Contents
from arena.contest.organiser.actions import Organiser
from arena.contest.organiser.progress import failure_of
from arena.contest.renaming import follow_renames
from arena.course.lateness import days_between
from arena.course.lines import NO_GAMES, NOTHING, UNMATCHED, Class, Line, class_of
from arena.course.marks import gist, marks_of
from arena.course.people import Person, recognise
from arena.course.rejudging import refuse_changed_terms, refuse_unless_panel, result_text
from arena.course.roster import Roster, Student
from arena.course.teams import doubts_about_teams
from arena.course.without_site import with_unplayed
from arena.errors import InputError
from arena.results.paths import has_been_served, site_folder_of
from arena.results.store.database import has_results, is_locked
from arena.results.store.reader import open_results
from arena.text import dated, listing, shorten
from arena.tournament.config.settings import Tournament


def class_of_site(organiser: Organiser, roster: Roster | None = None) -> Class:
    """Return a line for each person, or with a roster for each of its rows."""
    tournament, ledger = organiser.tournament, organiser.ledger
    follow_renames(ledger)
    contents = ledger.read()
    site = _SiteLines(tournament, ledger, contents)
    people = list(contents.people.values())
    if roster:
        students, known = roster.students, recognise(roster, people)
        invited = {
            number: site.line_of(match.person, students[number], match.matched_by)
            for number, match in enumerate(known)
            if match
        }
        for number, why in doubts_about_teams(roster, known).items():
            invited[number] = Line(students[number], status=UNMATCHED, why=why)
        listed = {match.person.id for match in known if match}
        absent = [
            person
            for person in people
            if person.id not in listed and person.entrant in contents.latest
        ]
    else:
        students = [Student(person.name, person.row, team=person.team) for person in people]
        invited = {n: site.line_of(person, students[n]) for n, person in enumerate(people)}
        absent = []
    made = class_of(
        tournament, results_of(ledger, contents), students, invited, contents.contestants
    )
    if absent:
        # One of them may be a row that was not recognised, which must not get a zero.
        why = "Nobody who was invited is known to be this student. Add their email or id."
        made.lines = [
            replace(line, status=UNMATCHED, why=why)
            if line.status == NOTHING and not line.entrant
            else line
            for line in made.lines
        ]
        made.lines += [site.line_of(person, None) for person in absent]
        names = shorten(listing(person.name for person in absent), 1000)
        made.notes.append(f"These have uploaded, and are not in the roster: {names}.")
    made.lines = [site.with_removal(line) for line in made.lines]
    if not (has_been_served(ledger.results) or contents.facts.seed_sha256):
        return with_unplayed(made) if made.results else made
    lines = (site.with_finality(line) for line in made.lines)
    return replace(made, lines=[site.without_older_games(line) for line in lines])


def own_line(tournament: Tournament, ledger: Ledger, name: str) -> Line:
    """Return one contestant's line."""
    contents = ledger.read()
    site = _SiteLines(tournament, ledger, contents)
    return site.with_finality(site.with_removal(site.line_of(contents.members[name][0], None)))


def results_of(ledger: Ledger, contents: Contents) -> Path | None:
    """Return the file that marks come from: the final's, once that has begun."""
    path = final_of(ledger.results) if contents.facts.final else ledger.results
    return path if contents.facts.seed_sha256 or has_results(path) else None


class _SiteLines:
    def __init__(self, tournament: Tournament, ledger: Ledger, contents: Contents) -> None:
        self._tournament, self._ledger, self._contents = tournament, ledger, contents
        self._final = with_late_work(tournament, ledger, contents)

    def line_of(self, person: Person, student: Student | None, matched_by: str = "token") -> Line:
        name, contents = person.entrant, self._contents
        line = Line(student, name, matched_by)
        if upload := contents.playing.get(name):
            closes = deadline(self._tournament, contents, name)
            days = days_between(closes, upload.received) if closes else 0
            return replace(line, upload=upload.id, uploaded=upload.received, days_late=days)
        if name not in contents.latest:
            return replace(line, status=NOTHING)
        if contents.latest[name].state != "failed":
            return replace(line, status="not checked")
        error = failure_of(self._ledger.in_full([contents.latest[name]])[0])
        return replace(line, status="failed", why=gist(error), error=error)

    def with_removal(self, line: Line) -> Line:
        removal = self._contents.removal_of(line.entrant)
        return replace(line, status=removal.how, why=removal.reason) if removal else line

    def without_older_games(self, line: Line) -> Line:
        """Return the line with no games, if the final's are those of an earlier upload."""
        is_outdated = has_newer_upload(self._ledger, self._contents, line.entrant)
        return replace(line, status=line.status or NO_GAMES) if is_outdated else line

    def with_finality(self, line: Line) -> Line:
        """Return the line with the reason, if there is one, why its mark may change."""
        name, contents, final = line.entrant, self._contents, self._final
        if not final:
            return replace(line, not_final="the final has not begun.")
        if not final.is_finished:
            return replace(line, not_final="the final is not over.")
        if name in final.pending and not line.status:
            return replace(line, not_final="their games in the final have yet to be played.")
        if name not in contents.members or not final.takes_late_work:
            return line
        closes = deadline(self._tournament, contents, name)
        if may_upload(self._tournament, contents, name) and closes:
            until = "late" if has_passed(closes) else f"until {dated(closes)}"
            return replace(line, not_final=f"they may still upload {until}.", is_open=True)
        if any(upload.name == name for upload in contents.awaited):
            return replace(line, not_final="an upload of theirs has yet to be checked.")
        return line


def rejudge(organiser: Organiser, name: str) -> str:
    """Have the site play one finalist again. The log keeps the result that they had."""
    refuse_unless_panel(organiser.tournament)
    name = organiser.named(name, organiser.ledger.read(), or_house=True)
    _refuse_unless_playable(organiser)
    result = result_text(marks_of(class_of_site(organiser)), name)
    with organiser.ledger.changing() as change:
        final = change.contents.facts.final
        if not (final and (finalist := final.finalist(name))):
            raise InputError(f"Marks come from the final, and {name} has not played in one yet.")
        again = structs.replace(finalist, rejudged=(*finalist.rejudged, result))
        change.set_facts(final=final.with_finalist(again))
        return change.log(
            organiser.who,
            f"{name} is to be rejudged. Before: {result} The site plays the same deals again "
            "while it is running, and the marks then have the new result.",
        )


def _refuse_unless_playable(organiser: Organiser) -> None:
    """Raise InputError if the site would not play an appeal as the tournament's file now asks."""
    tournament, ledger = organiser.tournament, organiser.ledger
    facts = ledger.read().facts
    if facts.final:
        with open_results(path := final_of(ledger.results)) as results:
            refuse_changed_terms(tournament, results.terms, results.setup, path)
    is_running = is_locked(site_folder_of(ledger.results))
    if is_running and facts.served_file_sha256 != tournament.file_sha256():
        raise InputError(
            f"{tournament.source} has changed since the site started, and the site still has the "
            "old settings. Restart it, and then rejudge."
        )
