"""Looking for copies among a site's uploads."""

from collections.abc import Callable

from msgspec.structs import replace

from arena.contest.organiser.actions import Organiser
from arena.course.copies import Copies, copies_among
from arena.text import count


def find_copies(organiser: Organiser, warn: Callable[[str], None] = lambda _: None) -> Copies:
    tournament, ledger = organiser.tournament, organiser.ledger
    uploads = {name: ledger.path_of(upload) for name, upload in ledger.read().last_good.items()}
    confined = replace(tournament, limits=replace(tournament.limits, sandbox="required"))
    copies = copies_among(confined, ledger.results, uploads, warn)
    organiser.note(f"Looked for copies among {count(copies.compared, 'bot')}.")
    return copies
