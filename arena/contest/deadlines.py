"""The times when uploads close: for everyone, for one contestant, and for the last of them."""

from datetime import UTC, datetime

from arena.contest.ledger.contents import Contents
from arena.course.lateness import days_between
from arena.tournament.config.settings import Tournament


def deadline(
    tournament: Tournament, contents: Contents, name: str | None = None
) -> datetime | None:
    """Return the deadline for the contestant `name`, or for everyone. None means no deadline.

    A contestant's own deadline is an extension, so it never comes before everyone's.
    """
    closes = contents.facts.moved_to or tournament.closes
    own = contents.contestants[name].closes if name in contents.contestants and name else None
    return max(closes, own) if closes and own else closes


def last_deadline(tournament: Tournament, contents: Contents) -> datetime | None:
    """Return the deadline that the final waits for. A panel's waits for no extension."""
    if not (closes := deadline(tournament, contents)) or tournament.traits.has_house_bots:
        return closes
    extended = (
        contestant
        for contestant in contents.contestants.values()
        if not is_barred(contents, contestant.name)
    )
    return max([closes, *(contestant.closes for contestant in extended if contestant.closes)])


def may_upload(
    tournament: Tournament, contents: Contents, name: str | None, at: datetime | None = None
) -> bool:
    """Return whether a contestant's upload is taken, if it arrives now or `at` that time.

    If lateness has a price, a contestant with no bot entered may still upload after the deadline,
    for as long as that could earn a mark.
    """
    at, final = at or datetime.now(UTC), contents.facts.final
    closes = deadline(tournament, contents, name)
    if (name and is_barred(contents, name)) or (final and not final.takes_late_work):
        return False
    if not closes:
        return not final
    if at < closes:
        return True
    if name in contents.last_good or any(upload.name == name for upload in contents.awaited):
        return False
    scheme = tournament.scheme
    return bool(scheme and scheme.late and scheme.kept_after(days_between(closes, at)))


def is_barred(contents: Contents, name: str) -> bool:
    removal = contents.facts.removals.get(name)
    return bool(removal and removal.how == "disqualified")


def has_passed(moment: datetime | None) -> bool:
    return moment is not None and datetime.now(UTC) >= moment
