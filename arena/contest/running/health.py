"""The troubles that a served contest has now, by the part that has failed."""

import os
import tempfile
from pathlib import Path

from arena.bots import cache
from arena.contest.contest import Contest
from arena.errors import ArenaError, HostError
from arena.results.store.reader import open_results
from arena.results.verify import seed_digest
from arena.text import count


def troubles_of(contest: Contest) -> dict[str, str]:
    """Return what is wrong with the contest now, by the part that has failed.

    To find out, it opens the results file, and writes a little to each disk.
    """
    troubles = dict(contest.troubles)
    try:
        _probe_storage(contest)
    except (ArenaError, OSError) as error:
        troubles["storage"] = str(error)
    contents = contest.contents
    held = [contents.troubles[u.id] for u in contents.awaited if u.id in contents.troubles]
    if held:
        troubles["checks"] = f"{count(len(held), 'upload')} can't be checked. {held[0]}"
    return troubles


def _probe_storage(contest: Contest) -> None:
    facts = contest.ledger.read().facts
    path = contest.final if facts.final else contest.practice
    with open_results(path) as results:
        if seed_digest(results.terms.seed) not in (facts.seed_sha256, facts.final_seed_sha256):
            raise HostError(f"{path} has been replaced by another contest's.")
    with cache.writing():
        pass
    for folder in (contest.ledger.folder, path.absolute().parent, cache.folder()):
        _probe(folder)


def _probe(folder: Path) -> None:
    if cache.is_full(folder):
        raise HostError(f"The disk of {folder} is nearly full.")
    try:
        with tempfile.TemporaryFile(dir=folder) as file:
            os.write(file.fileno(), b"\n")
    except OSError as error:
        raise HostError(f"Can't write to {folder}: {error.strerror}.") from None
