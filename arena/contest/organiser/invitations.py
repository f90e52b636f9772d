"""Letting people in: one by name, a whole roster, or whoever has the join code.

A new token never ends an old one by itself. `revoke_older` does that, once the new one is safe.
"""

import secrets
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple
from urllib.parse import urlsplit

from msgspec.structs import replace

from arena.bots.source.entry import clean_name
from arena.contest.deadlines import deadline, has_passed
from arena.contest.ledger import Ledger
from arena.contest.ledger.contents import Contents
from arena.course.people import Person, recognise, refuse_repeats
from arena.course.roster import OUR_COLUMNS, Roster, ids_of
from arena.course.teams import entrants_for
from arena.errors import InputError
from arena.text import count, dated, listing, names_meant, one_line, shorten
from arena.tournament.config.settings import MAX_ENTRANTS, Tournament
from arena.views.tables.table import Cell, Table

COMMAND, PAGE = "a command", "the organiser's page"
_USUAL_ADDRESS = "http://127.0.0.1:8000/"


class Invitations(NamedTuple):
    """The tokens made for a roster. `table` is the roster, with each student's token and link."""

    table: Table
    tokens: list[str]


def invite(
    tournament: Tournament,
    ledger: Ledger,
    name: str,
    say: Callable[[str], None],
    who: str = COMMAND,
) -> str:
    """Return a new token for the person of this name, who is added if they are new."""
    name = usable_name(name)
    with ledger.changing() as change:
        contents = change.contents
        if person := _invited_as(name, contents):
            say(f"This replaces {person.name}'s old token. Their uploads are kept.")
            change.log(who, f"Gave {person.name} a new token.")
        else:
            refuse_if_taken(tournament, contents, name)
            _refuse_if_full(tournament, len(contents.contestants) + 1)
            person = change.add_person(name, name, {})
            change.log(who, f"Invited {name}.")
        _warn_if_closed(tournament, contents, say)
        return change.add_token(person)


def people_called(spelling: str, contents: Contents) -> list[Person]:
    """Return this contestant's members, or else the people with this name, email or login."""
    wanted = spelling.strip()
    if entrants := names_meant(wanted, contents.members):
        return [person for name in entrants for person in contents.members[name]]
    return [
        person for person in contents.people.values() if wanted.casefold() in _spellings(person)
    ]


def _spellings(person: Person) -> tuple[str | None, ...]:
    ids = ids_of(person.row)
    return person.name.casefold(), ids.get("email"), ids.get("login")


def one_person(spelling: str, contents: Contents) -> Person | None:
    """Return the person who is meant, if any is. Raises `InputError` if several may be."""
    people = people_called(spelling, contents)
    if len(people) > 1:
        names = (f"{person.name} (in {person.entrant})" for person in people)
        raise InputError(
            f"{spelling} is more than one person: {shorten(listing(names), 300)}. Give one's own "
            "name, or their email."
        )
    return next(iter(people), None)


def _invited_as(name: str, contents: Contents) -> Person | None:
    person = one_person(name, contents)
    known = person and _alike(name, (person.entrant, person.name))
    if person and known and name not in (person.entrant, person.name):
        raise InputError(
            f"{known} is invited already, and {name} differs only in case. To replace their token, "
            f"spell it {known}. For someone else, choose another name."
        )
    return person


def invite_roster(
    tournament: Tournament,
    ledger: Ledger,
    roster: Roster,
    say: Callable[[str], None],
    who: str = COMMAND,
) -> Invitations:
    """Invite all of a roster or none. Everyone gets a token, even one who was invited before."""
    refuse_repeats(roster)
    rows: list[list[Cell]] = []
    tokens = []
    headings = [heading for heading in roster.students[0].row if heading not in OUR_COLUMNS]
    with ledger.changing() as change:
        contents = change.contents
        known = recognise(roster, contents.people.values())
        entrants = entrants_for(
            roster, known, contents.members, contents.contestants, contents.latest
        )
        new = set(entrants) - contents.contestants.keys()
        for name in new:
            refuse_if_taken(tournament, contents, usable_name(name))
        _refuse_if_full(tournament, len(contents.contestants) + len(new))
        for student, found, entrant in zip(roster.students, known, entrants, strict=True):
            row = {heading: student.row[heading] for heading in headings}
            if not found:
                person = change.add_person(student.name, entrant, row, student.team)
            else:
                person = found.person
                if entrant != person.entrant:
                    say(change.log(who, f"{person.name} moves from {person.entrant} to {entrant}."))
                # A blank cell, or a column that has gone, must not lose an id.
                row = person.row | {k: cell or person.row.get(k, "") for k, cell in row.items()}
                team = student.team or person.team
                change.set_person(replace(person, entrant=entrant, row=row, team=team))
            token = change.add_token(person)
            tokens.append(token)
            matched_by = found.matched_by if found else ""
            cells = (student.row[heading] for heading in headings)
            rows.append([*cells, entrant, token, link_for(token, contents), matched_by])
        change.drop_unused_contestants()
        _warn_if_closed(tournament, contents, say)
        sentence = f"Invited {count(known.count(None), 'student')} from a roster."
        if before := len(known) - known.count(None):
            sentence += f" The other {before:,} were invited before, and get a new token."
        say(change.log(who, sentence))
    return Invitations(Table([*headings, *OUR_COLUMNS], rows), tokens)


def revoke_older(ledger: Ledger, tokens: Iterable[str]) -> None:
    """Revoke every other token of the people who hold these tokens."""
    with ledger.changing() as change:
        for token in tokens:
            change.keep_only(token)


def link_for(token: str, contents: Contents) -> str:
    """Return a sign-in link. No browser sends what follows a `#`, so no log holds the token."""
    return f"{address_of(contents)}sign-in.html#{token}"


def address_of(contents: Contents) -> str:
    return contents.facts.address or contents.facts.served_at or _USUAL_ADDRESS


def set_address(ledger: Ledger, address: str) -> None:
    """Remember where people reach the site. Raises `InputError` if that is no web address."""
    address = address.strip()
    try:
        parts = urlsplit(address)
    except ValueError:
        parts = urlsplit("")
    if parts.scheme not in ("http", "https") or not parts.netloc or parts.query or parts.fragment:
        raise InputError(
            f"`{shorten(address, 80)}` is not a site's address. Write it as "
            "https://example.org/spades/."
        )
    with ledger.changing() as change:
        change.set_facts(address=address.removesuffix("index.html").rstrip("/") + "/")


class WrongCode(InputError):
    pass


def join(tournament: Tournament, ledger: Ledger, name: str, code: str) -> tuple[str, str]:
    """Add a newcomer who has the join code, and return their name and token.

    Raises WrongCode if the code is not accepted, and InputError if the name is taken, so nobody can
    get an existing contestant's token.
    """
    with ledger.changing() as change:
        contents = change.contents
        wanted = contents.facts.join_code
        if not wanted or contents.facts.final or has_passed(deadline(tournament, contents)):
            raise WrongCode("This contest is not open to join. Ask the organiser for a token.")
        if not secrets.compare_digest(_letters(code), _letters(wanted)):
            raise WrongCode("That join code is wrong, or has been replaced. Ask the organiser.")
        name = usable_name(" ".join(name.split()))
        taken = [*contents.contestants, *tournament.lineups, *contents.facts.removals]
        if _alike(name, taken) or people_called(name, contents):
            raise InputError(f"The name {name} is taken. Choose another.")
        _refuse_if_full(tournament, len(contents.contestants) + 1)
        change.log("the join code", f"{name} has joined.")
        return name, change.add_token(change.add_person(name, name, {}))


def _letters(code: str) -> bytes:
    return "".join(filter(str.isalnum, code)).lower().encode()


def usable_name(name: str) -> str:
    name = clean_name(name)
    if one_line(name) != name:
        raise InputError(f"`{one_line(name)}` can't be a name: it has a control character.")
    return name


def _alike(name: str, names: Collection[str]) -> str | None:
    return next((other for other in names if other.casefold() == name.casefold()), None)


def refuse_if_taken(tournament: Tournament, contents: Contents, name: str) -> None:
    """Raise `InputError` if a bot or a contestant has this name, in any case."""
    for entry in tournament.entries:
        if entry.name.casefold() == name.casefold():
            message = (
                f"{tournament.source} already has a bot named {entry.name} ({entry.origin}). "
                "Choose another name, or take that bot out of `bots`."
            )
            if entry.is_found:
                message += (
                    " Bots that are already here need no invitation: after `arena run`, give the "
                    "roster to `arena contest marks`."
                )
            raise InputError(message)
    if known := _alike(name, contents.contestants):
        whose = "another contestant's" if known in contents.members else "a removed contestant's"
        raise InputError(f"{known} is {whose} name. Choose another.")


def _refuse_if_full(tournament: Tournament, contestants: int) -> None:
    if contestants + len(tournament.entries) > MAX_ENTRANTS:
        raise InputError(f"A contest has room for {MAX_ENTRANTS:,} entrants, and no more.")


def _warn_if_closed(tournament: Tournament, contents: Contents, say: Callable[[str], None]) -> None:
    if (closes := deadline(tournament, contents)) and has_passed(closes):
        say(f"The contest closed at {dated(closes)}. `arena contest deadline` gives more time.")
