import pytest

from arena.referee import clock
from arena.referee.clock import LAP_S, STALL_S, Stopwatch

SHORT_STALL_S = LAP_S + STALL_S + 0.01


@pytest.mark.parametrize(
    ("laps", "billed"),
    [
        ([0.01, 0.05, 0.14], 0.2),
        ([0.05, SHORT_STALL_S, 0.05], 0.1),
        ([SHORT_STALL_S] * 5, 2 * SHORT_STALL_S),  # a bot can cause these itself
        ([SHORT_STALL_S] * 3 + [3600, 0.02, 3600], 0.02),  # a laptop's lid
    ],
)
def test_time_in_which_the_host_stood_still_is_not_billed(monkeypatch, laps, billed):
    watch = Stopwatch(now := 100.0)
    for lap in laps:
        now += lap
        monkeypatch.setattr(clock, "monotonic", lambda now=now: now)
        watch.read()
    assert watch.billed == pytest.approx(billed)
