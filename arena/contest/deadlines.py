"""When uploads close: for all, for one contestant, and for the last of them."""

from datetime import UTC, datetime

from arena.contest.ledger.contents import Contents
from arena.tournament.config.settings import Tournament


def deadline(
    tournament: Tournament, contents: Contents, name: str | None = None
) -> datetime | None:
    """A contestant's own deadline is an extension, so it never comes before everyone's."""
    closes = contents.facts.moved_to or tournament.closes
    own = contents.contestants[name].closes if name in contents.contestants and name else None
    return max(closes, own) if closes and own else closes


def last_deadline(tournament: Tournament, contents: Contents) -> datetime | None:
    """The final waits for it."""
    if not (closes := deadline(tournament, contents)):
        return None
    extended = (
        each for each in contents.contestants.values() if not is_barred(contents, each.name)
    )
    return max([closes, *(each.closes for each in extended if each.closes)])


def is_barred(contents: Contents, name: str) -> bool:
    removal = contents.facts.removals.get(name)
    return bool(removal and removal.how == "disqualified")


def has_passed(moment: datetime | None) -> bool:
    return moment is not None and datetime.now(UTC) >= moment
