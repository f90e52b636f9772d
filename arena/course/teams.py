"""The entrant that each student of a roster belongs to: their team, or an entrant of their own."""

import unicodedata
from collections import defaultdict
from collections.abc import Collection, Container, Mapping, Sequence
from itertools import chain, count

from arena.course.people import UNCHANGED, Known, Person
from arena.course.roster import Roster, Student, team_key
from arena.errors import InputError


def entrants_for(
    roster: Roster,
    known: Sequence[Known | None],
    members: Mapping[str, Sequence[Person]],
    taken: Collection[str],
    with_bots: Container[str],
) -> list[str]:
    """Return each student's entrant. Raises `InputError` if a result could go to the wrong people.

    `members` are each entrant's people so far, and `taken` all the names that have been used. A
    student who is `known` stays where they are, unless the roster has changed their team.
    """
    listed = {match.person.id for match in known if match}
    teams = {
        team_key(person.team): entrant
        for entrant, people in members.items()
        for person in people
        if person.team
    }
    joiners: dict[str, set[int]] = defaultdict(set)
    for student, found in zip(roster.students, known, strict=True):
        if found:
            joiners[team_key(student.team)].add(found.person.id)
    used = {name.casefold() for name in taken}
    entrants = []
    for student, found in zip(roster.students, known, strict=True):
        team = team_key(student.team)
        if found and roster.team_column and not team:
            _refuse_blank_team(roster, student, found.person, members[found.person.entrant])
        if found and team in ("", team_key(found.person.team)):
            entrants.append(found.person.entrant)
        elif not team:
            entrants.append(_unused(student.bot_name or student.name, used))
        else:
            if team not in teams:
                # A student's own entrant becomes the team's if it has the team's name.
                alike = [
                    entrant
                    for entrant, people in members.items()
                    if team_key(entrant) == team
                    and any(person.id in joiners[team] for person in people)
                ]
                teams[team] = alike[0] if alike else _unused(student.team, used)
            _refuse_namesake_team(roster, student, members.get(teams[team], ()), listed)
            entrants.append(teams[team])
    for student, found, entrant in zip(roster.students, known, entrants, strict=True):
        if found and (old := found.person.entrant) != entrant and old in with_bots:
            stayers = [person for person in members[old] if person.id not in listed]
            if not stayers and old not in entrants:
                raise InputError(
                    f"{roster.where}, line {student.line}: {student.name} would move to {entrant}, "
                    f"and leave the uploads of {old} with nobody. To keep them, first "
                    f"`arena contest rename` {old} to {student.team}. To drop them, first `arena "
                    f"contest remove` {student.name}. {UNCHANGED}"
                )
    return entrants


def doubts_about_teams(roster: Roster, known: Sequence[Known | None]) -> dict[int, str]:
    """Return the students whom the roster and the site put in different teams, by their place in
    the roster, each with a sentence that says so."""
    if not roster.team_column:
        return {}
    pairs = {
        place: (student, found.person)
        for place, (student, found) in enumerate(zip(roster.students, known, strict=True))
        if found
    }
    by_roster, by_site = defaultdict(set), defaultdict(set)
    for place, (student, person) in pairs.items():
        by_roster[team_key(student.team)].add(place)
        by_site[person.entrant].add(place)
    doubts = {}
    for place, (student, person) in pairs.items():
        team = team_key(student.team)
        has_same_name = team in (team_key(person.team), team_key(person.entrant))
        has_same_members = by_site[person.entrant] == (by_roster[team] if team else {place})
        if not (has_same_name or has_same_members):
            doubts[place] = (
                f"The roster has them in {student.team or 'no team'}, but on the site they play as "
                f"{person.entrant}. If the roster is right, give it to `arena invite`. If not, "
                f"mend its `{roster.team_column}`."
            )
    return doubts


def _refuse_blank_team(
    roster: Roster, student: Student, person: Person, members: Sequence[Person]
) -> None:
    """Raise InputError if the student has teammates, since a blank may or may not mean leaving."""
    if len(members) > 1:
        raise InputError(
            f"{roster.where}, line {student.line}: {student.name} has nothing under "
            f"`{roster.team_column}`, but is in {person.team or person.entrant}. To keep them "
            f"there, write that. To have them play alone, write their own name. {UNCHANGED}"
        )


def _unused(name: str, used: set[str]) -> str:
    """Return the name, numbered if it has been used, and count it as used."""
    name = unicodedata.normalize("NFC", name)
    spellings = chain([name], (f"{name} ({number})" for number in count(2)))
    free = next(spelling for spelling in spellings if spelling.casefold() not in used)
    used.add(free.casefold())
    return free


def _refuse_namesake_team(
    roster: Roster, student: Student, members: Sequence[Person], listed: Container[int]
) -> None:
    """Raise InputError if the student's team has members, and this roster lists none of them.

    Another section may have a Team 1 of its own.
    """
    if members and not any(person.id in listed for person in members):
        raise InputError(
            f"{roster.where}, line {student.line}: {student.name} is in {student.team}, and so is "
            f"{members[0].name}, who is not in this roster. If that is one team, list both. If it "
            f"is another, give it another name. {UNCHANGED}"
        )
