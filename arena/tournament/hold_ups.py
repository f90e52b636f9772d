"""Telling whoever runs a tournament that the machine held its bots up."""

from collections.abc import Callable, Iterable
from time import monotonic

from arena.records.record import GameRecord
from arena.records.terms import Clock
from arena.text import count

# Hold-ups get no warning if they add up to less than this many moves' time, or than a second.
_MOVES_TO_TELL = 10
# A site's run never ends, so its warnings come at intervals.
_TELL_EVERY_S = 600


class HoldUps:
    def __init__(self, clock: Clock, warn: Callable[[str], None]) -> None:
        self._least_s = max(1, _MOVES_TO_TELL * clock.move_ms / 1000)
        self._is_timed, self._warn = clock.enforced, warn
        self._start_again()

    def _start_again(self) -> None:
        self._held_s, self._held_games, self._replays = 0.0, 0, 0
        self._tell_at = monotonic() + _TELL_EVERY_S

    def note(self, records: Iterable[GameRecord]) -> None:
        for record in records:
            self._held_s += record.held_s
            if record.held_s > 0:
                self._held_games += 1
            if record.was_in_doubt:
                self._replays += 1
        if monotonic() > self._tell_at:
            self.tell()

    def tell(self) -> None:
        """Warn of what has been noted since the last time, if it is enough."""
        if self._is_timed and self._held_s >= self._least_s:
            self._warn(
                f"The machine was busy, and held bots up for {self._held_s:,.0f} s in "
                f"{count(self._held_games, 'game')}. Their clocks did not run meanwhile."
            )
        if self._replays:
            self._warn(
                f"{count(self._replays, 'game')} had to be played again, after a timeout that may "
                "have been the machine's doing."
            )
        self._start_again()
