"""Letting a contestant in."""

from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

from arena.bots.source.entry import clean_name
from arena.contest.ledger import Ledger
from arena.errors import InputError
from arena.text import one_line
from arena.tournament.config.settings import MAX_ENTRANTS, Tournament


def invite(tournament: Tournament, out: Path, name: str, say: Callable[[str], None]) -> str:
    """Their token. Two contestants' names must differ in more than case."""
    name = clean_name(name)
    if one_line(name) != name:
        raise InputError(f"`{one_line(name)}` can't be a name: it has a control character.")
    listed = [entry for entry in tournament.entries if entry.name.casefold() == name.casefold()]
    ledger = Ledger(out)
    invited = ledger.contestants()
    if known := next((each for each in invited if each.casefold() == name.casefold()), None):
        if known != name:
            raise InputError(
                f"{known} is invited already, and {name} differs only in case. To replace "
                f"their token, spell it {known}. For someone else, choose another name."
            )
        say(f"{known}'s old token no longer works. Their uploads are kept.")
    elif listed:
        raise InputError(
            f"{tournament.source} already has a bot named {listed[0].name} ({listed[0].origin}). "
            "Choose another name, or take that bot out of `bots`."
        )
    elif len(invited) + len(tournament.entries) >= MAX_ENTRANTS:
        raise InputError(f"There are {MAX_ENTRANTS:,} entrants already, which is the limit.")
    if tournament.closes and tournament.closes <= datetime.now(UTC):
        say(
            f"The contest closed at {tournament.closes:%Y-%m-%d %H:%M %Z}, so this token can't "
            "upload unless `closes` is moved."
        )
    return ledger.invite(name)
