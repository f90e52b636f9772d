"""Carrying the ledger's renames over to a site's results files."""

from contextlib import suppress
from pathlib import Path

from arena.contest.final import final_of
from arena.contest.ledger import Ledger
from arena.results.store import database
from arena.results.store.reader import open_results
from arena.results.store.writer import open_store


def results_files(ledger: Ledger) -> list[Path]:
    return list(filter(database.has_results, (ledger.results, final_of(ledger.results))))


def follow_renames(ledger: Ledger) -> None:
    """Apply the ledger's renames to each results file.

    A file that is in play is left to the process that plays it.
    """
    renames = ledger.read().facts.renames
    for path in results_files(ledger) if renames else ():
        with open_results(path) as results:
            is_behind = results.renames_made < len(renames)
        if is_behind:
            with suppress(database.Busy), database.locked(path), open_store(path) as store:
                store.follow_renames(renames)
                store.commit()
