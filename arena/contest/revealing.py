"""Whether a results file's seed still has games to deal, and so should stay secret."""

from pathlib import Path

from arena.contest.final import final_of
from arena.results.paths import site_folder_of
from arena.results.store.database import is_locked
from arena.results.store.reader import open_results
from arena.tournament.formats import format_of


def warning_on_reveal(path: Path) -> str | None:
    if reason := why_in_use(path):
        return (
            f"Warning: {reason}. The seed gives away the deals that are still to come, so "
            "don't share this until all of them have been played."
        )
    return None


def why_in_use(path: Path) -> str | None:
    is_a_sites = site_folder_of(path).is_dir() and not final_of(path).exists()
    if is_a_sites and not is_locked(path):
        return f"the contest in {path} is not finished"
    return why_unfinished(path)


def why_unfinished(path: Path) -> str | None:
    with open_results(path) as results:
        setup, layout, played = results.setup, results.terms.layout, results.count()
    if is_locked(path):
        return f"a run is writing to {path}"
    if not setup.entrants:
        return f"play has not begun in {path}"
    # A comparison stops when it knows its answer.
    if setup.format != "compare" and played < (planned := format_of(setup, layout).games()):
        return f"{path} has only {played:,} of its {planned:,} games"
    return None
