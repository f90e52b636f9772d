"""Letting contestants in: one by name, a whole roster, or whoever has the join code."""

import secrets
from collections.abc import Callable, Collection
from itertools import count as numbers

from arena.bots.source.entry import clean_name
from arena.contest.deadlines import deadline, has_passed
from arena.contest.ledger import Ledger
from arena.contest.ledger.contents import Contents
from arena.contest.organiser.roster import OUR_COLUMNS, Roster, as_id
from arena.errors import InputError
from arena.text import count, dated, one_line
from arena.tournament.config.settings import MAX_ENTRANTS, Tournament
from arena.views.tables.table import Cell, Table

COMMAND, PAGE = "a command", "the organiser's page"


def invite(
    tournament: Tournament,
    ledger: Ledger,
    name: str,
    say: Callable[[str], None],
    who: str = COMMAND,
) -> str:
    """Their token. Two contestants' names must differ in more than case."""
    name = _usable(name)
    with ledger.changing() as change:
        invited = change.contents.contestants
        if known := _alike(name, invited):
            if known != name:
                raise InputError(
                    f"{known} is invited already, and {name} differs only in case. To replace "
                    f"their token, spell it {known}. For someone else, choose another name."
                )
            say(f"{known}'s old token no longer works. Their uploads are kept.")
        else:
            _make_room(tournament, name, len(invited))
        _warn_if_closed(tournament, change.contents, say)
        change.log(who, f"Gave {name} a new token." if known else f"Invited {name}.")
        return change.invite(name)


def invite_roster(
    tournament: Tournament,
    ledger: Ledger,
    roster: Roster,
    say: Callable[[str], None],
    new_tokens: bool = False,
    who: str = COMMAND,
) -> Table:
    """All of it or none. Those who were invited before keep their tokens, unless `new_tokens`."""
    rows: list[list[Cell]] = []
    headings = [each for each in roster.students[0].row if each not in OUR_COLUMNS]
    with ledger.changing() as change:
        invited, added = change.contents.contestants, 0
        for student, name in zip(roster.students, _names(roster, change.contents), strict=True):
            if name not in invited:
                _make_room(tournament, name, len(invited) + added)
                added += 1
            token = change.invite(name) if new_tokens or name not in invited else ""
            change.set_roster(name, {each: student.row[each] for each in headings})
            rows.append([*(student.row[each] for each in headings), name, token])
        _warn_if_closed(tournament, change.contents, say)
        known = len(rows) - added
        kept = "have new tokens" if new_tokens else "keep their tokens, which are not shown again"
        sentence = f"Invited {count(added, 'contestant')} from a roster."
        say(change.log(who, sentence + f" The {known:,} invited before {kept}." * bool(known)))
    return Table([*headings, *OUR_COLUMNS], rows)


def _names(roster: Roster, contents: Contents) -> list[str]:
    """A student is known again by their id, or else by their name. Namesakes are numbered."""
    invited = contents.contestants
    # This roster may have a column of ids that the last one lacked.
    column = max(
        roster.id_columns,
        key=lambda each: sum(bool(c.roster.get(each)) for c in invited.values()),
        default="",
    )
    by_id = {as_id(c.roster[column]): n for n, c in invited.items() if c.roster.get(column)}
    # Those with no id may be anyone of that name.
    taken = {name.casefold() for name in by_id.values()}
    unclaimed = {name.casefold(): name for name in invited if name.casefold() not in taken}
    names = []
    for student in roster.students:
        try:
            plain = _usable(student.name)
        except InputError as error:
            raise InputError(f"Line {student.line} of the roster: {error}") from None
        name = by_id.get(as_id(student.row.get(column, "")))
        if not name and plain.casefold() in taken and not column:
            raise InputError(
                f"Line {student.line} of the roster: {plain} is listed twice. If they are two "
                "people, add a column headed `id` or `email` that tells them apart."
            )
        spellings = (plain if n == 1 else f"{plain[:94]} ({n})" for n in numbers(1))
        name = name or next(each for each in spellings if each.casefold() not in taken)
        taken.add(name.casefold())
        names.append(unclaimed.get(name.casefold(), name))
    return names


class WrongCode(InputError):
    pass


def join(tournament: Tournament, ledger: Ledger, name: str, code: str) -> tuple[str, str]:
    """Their name and their token. It never replaces another's."""
    with ledger.changing() as change:
        contents = change.contents
        wanted = contents.facts.join_code
        if not wanted or contents.facts.final or has_passed(deadline(tournament, contents)):
            raise WrongCode("This contest is not open to join. Ask the organiser for a token.")
        if not secrets.compare_digest(_letters(code), _letters(wanted)):
            raise WrongCode("That join code is wrong, or has been replaced. Ask the organiser.")
        name = _usable(" ".join(name.split()))
        if _alike(name, [*contents.contestants, *tournament.lineups, *contents.facts.removals]):
            raise InputError(f"The name {name} is taken. Choose another.")
        _make_room(tournament, name, len(contents.contestants))
        change.log("the join code", f"{name} has joined.")
        return name, change.invite(name)


def _letters(code: str) -> bytes:
    return "".join(filter(str.isalnum, code)).lower().encode()


def _usable(name: str) -> str:
    name = clean_name(name)
    if one_line(name) != name:
        raise InputError(f"`{one_line(name)}` can't be a name: it has a control character.")
    return name


def _alike(name: str, names: Collection[str]) -> str | None:
    return next((each for each in names if each.casefold() == name.casefold()), None)


def _make_room(tournament: Tournament, name: str, invited: int) -> None:
    for entry in tournament.entries:
        if entry.name.casefold() == name.casefold():
            marking = (
                " Bots that are already here need no invitation: after `arena run`, give the "
                "roster to `arena contest marks`."
            )
            raise InputError(
                f"{tournament.source} already has a bot named {entry.name} ({entry.origin}). "
                "Choose another name, or take that bot out of `bots`." + marking * entry.is_found
            )
    if invited + len(tournament.entries) >= MAX_ENTRANTS:
        raise InputError(f"A contest has room for {MAX_ENTRANTS:,} entrants, and no more.")


def _warn_if_closed(tournament: Tournament, contents: Contents, say: Callable[[str], None]) -> None:
    if (closes := deadline(tournament, contents)) and has_passed(closes):
        say(f"The contest closed at {dated(closes)}. Nobody can upload unless that is moved.")
