"""Keeping up with a file that is being written, by reading only the pairings that have changed."""

from collections import defaultdict

from arena.records.key import Pairing
from arena.results.outcomes import Outcomes, PairingOutcomes
from arena.results.store.reader import Results

# Pairings are read in batches, so that the SQL that lists them stays short.
_PAIRINGS_AT_ONCE = 500


class Follower:
    """A summary of a results file's games, which `catch_up` brings up to date.

    `unfinished` are the pairings with a game missing before their last.
    """

    def __init__(self) -> None:
        self.outcomes = Outcomes()
        self.pairings: dict[Pairing, PairingOutcomes] = {}
        self.unfinished: set[Pairing] = set()
        self.ids_of: dict[str, set[int]] = defaultdict(set)
        """The ids of the pairings that each entrant has played in."""
        self._by_id: dict[int, Pairing] = {}
        self._change: int | None = None

    def catch_up(self, results: Results) -> None:
        while True:
            retired, change = results.setup.retired, results.last_change()
            self._read_changes(results)
            # Whoever retired meanwhile may have been read under the wrong name.
            if results.setup.retired == retired:
                self._change = change
                return

    def _read_changes(self, results: Results) -> None:
        changed = list(self._by_id) if self._change is None else results.changed_since(self._change)
        for number in changed:
            self._forget(number)
        starts = range(0, len(changed), _PAIRINGS_AT_ONCE)
        parts = (results.only(changed[start : start + _PAIRINGS_AT_ONCE]) for start in starts)
        for part in [results] if self._change is None else parts:
            for found in part.by_pairing():
                self.note(*found)

    def note(self, number: int, pairing: Pairing, found: PairingOutcomes) -> None:
        self._forget(number)
        found.add_to(self.outcomes)
        self._by_id[number], self.pairings[pairing] = pairing, found
        if found.has_gaps:
            self.unfinished.add(pairing)
        for side in found.sides:
            for name in side:
                self.ids_of[name].add(number)

    def _forget(self, number: int) -> None:
        if pairing := self._by_id.pop(number, None):
            found = self.pairings.pop(pairing)
            found.add_to(self.outcomes, -1)
            self.unfinished.discard(pairing)
            for side in found.sides:
                for name in side:
                    self.ids_of[name].discard(number)
