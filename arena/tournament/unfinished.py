"""Finding whether a results file still lacks games."""

from collections.abc import Iterator
from pathlib import Path

from arena.records.key import GameKey, Pairing
from arena.results.outcomes import SetScore
from arena.results.store.database import is_locked
from arena.results.store.follower import Follower
from arena.results.store.reader import Results, open_results
from arena.tournament.formats import format_of
from arena.tournament.formats.base import Format


def why_unfinished(path: Path) -> str | None:
    """Return why the file has more games to come, or None if it has them all."""
    with open_results(path) as results:
        setup, terms, played = results.setup, results.terms, results.count()
        if is_locked(path):
            return f"a run is writing to {path}"
        if not setup.entrants:
            return f"play has not begun in {path}"
        # A comparison stops when it knows its answer, and a person when they like.
        if setup.traits.is_experiment or terms.is_casual:
            return None
        format = format_of(setup, terms.layout)
        if played < (planned := format.games()):
            return f"{path} has only {played:,} of its {planned:,} games"
        # A play-off, or a ladder's new revision, may be due although the count is full.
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
        follower = Follower()
        follower.catch_up(self._results)
        return follower

    def lacks_games(self, format: Format) -> bool:
        return any(
            len(self._results.same_deals(GameKey(pairing, number, 0))) < len(pairing.sides)
            for pairing, sets in format.plan(self)
            for number in sets
        )
