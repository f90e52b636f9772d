"""The rule that a results file's seed stays secret while it still has games to deal."""

import os
from pathlib import Path

from arena.contest.final import final_of, is_final
from arena.contest.ledger import Ledger
from arena.contest.ledger.database import FILE
from arena.errors import InputError
from arena.results.paths import site_folder_of
from arena.results.store.database import is_locked
from arena.results.store.reader import open_results
from arena.tournament.unfinished import why_unfinished


def refuse_if_in_use(path: Path) -> None:
    """Raise an `InputError` if the file's seed may not be revealed yet."""
    if reason := why_in_use(path):
        raise InputError(
            f"The seed can't be revealed yet: {reason}. It would give away the deals that are "
            "still to come. Finish the games first, or leave out --reveal."
        )


def why_in_use(path: Path) -> str | None:
    """Return why more games may be dealt from the file's seed, or None if no more will be."""
    if is_final(path):
        practice = path.with_stem(Path(path.stem).stem)
        has_ledger = os.path.isfile(site_folder_of(practice) / FILE)
        # The site knows best, since finalists may have been withdrawn, or be awaited.
        if has_ledger and (final := Ledger(practice).read().facts.final):
            return None if final.is_finished else f"the final in {path} is not finished"
        return why_unfinished(path)
    with open_results(path) as results:
        is_a_sites = results.site or site_folder_of(path).is_dir()
    if not is_a_sites:
        return why_unfinished(path)
    if not final_of(path).exists():
        return f"the contest in {path} is not finished, since it has no final in {final_of(path)}"
    return f"a run is writing to {path}" if is_locked(path) else None
