"""Whether a results file's seed still has games to deal, and so must stay secret."""

import os
from collections.abc import Iterator
from pathlib import Path

from arena.contest.final import final_of, is_final
from arena.contest.ledger import Ledger
from arena.contest.ledger.database import FILE
from arena.errors import InputError
from arena.records.key import GameKey, Pairing
from arena.results.outcomes import SetScore
from arena.results.paths import site_folder_of
from arena.results.store.database import is_locked
from arena.results.store.follower import Follower
from arena.results.store.reader import Results, open_results
from arena.tournament.formats import format_of
from arena.tournament.formats.base import Format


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


def why_unfinished(path: Path) -> str | None:
    with open_results(path) as results:
        setup, terms, played = results.setup, results.terms, results.count()
        if is_locked(path):
            return f"a run is writing to {path}"
        if not setup.entrants:
            return f"play has not begun in {path}"
        # A comparison stops when it knows its answer, and a person when they like.
        if setup.format == "compare" or terms.is_casual:
            return None
        format = format_of(setup, terms.layout)
        if played < (planned := format.games()):
            return f"{path} has only {played:,} of its {planned:,} games"
        # A play-off, or a ladder's new version, may be due although the count is full.
        if format.is_adaptive and _Stored(results).lacks_games(format):
            return f"{path} has games still to play"
    return None


class _Stored:
    """A `Planner` for a file that is only being read."""

    def __init__(self, results: Results) -> None:
        self._results = results

    def set_scores(self, pairing: Pairing, start: int = 0) -> Iterator[SetScore]:
        return self._results.set_scores(pairing, start)

    def so_far(self) -> Follower:
        (follower := Follower()).catch_up(self._results)
        return follower

    def lacks_games(self, format: Format) -> bool:
        return any(
            len(self._results.same_deals(GameKey(pairing, number, 0))) < len(pairing.sides)
            for pairing, sets in format.plan(self)
            for number in sets
        )
