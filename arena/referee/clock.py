"""The time billed for one request, less any in which the host stood still."""

from time import monotonic

# The referee never waits longer than this at once, so that it can tell when it has been away.
LAP_S = 0.05
# A lap this much too long means that the referee was suspended, or starved by the host.
STALL_S = 0.1
# A bot with many busy threads can cause short stalls itself, so few of those are excused.
_SHORT_STALLS, _LONG_STALL_S = 3, 1.0


class Stopwatch:
    def __init__(self, started: float) -> None:
        self._last = started
        self.billed = 0.0
        self._stalls = 0

    def read(self) -> float:
        now = monotonic()
        lap, self._last = now - self._last, now
        if lap > LAP_S + STALL_S and (self._stalls < _SHORT_STALLS or lap > _LONG_STALL_S):
            self._stalls += 1
        else:
            self.billed += lap
        return self.billed
