"""The clock, with real bots on a core that is really busy."""

import os
import sys
import time

import pytest
import trio

from arena.bots.sandbox.launch import Launch
from arena.bots.sandbox.running import run_to_end
from arena.bots.sandbox.stopwatch import InDoubt
from arena.executors.executor import Fixture, Sitting
from arena.executors.sitting import play_sitting
from arena.records.terms import Clock, Terms
from arena.referee.pipes import Pipes
from arena.spades.rules import CLASSIC
from arena.system import linux_threads
from arena.tournament.hold_ups import HoldUps
from arena.views.faults import cause_of
from tests.games import pairing
from tests.referee.crowding import crowded_core
from tests.support import BOTS

pytestmark = [
    pytest.mark.smoke,
    pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's CPU affinity"),
]

CLOCK = Clock(move_ms=100, bank_ms=0, startup_ms=60_000)


def launch_of(*habit):
    return Launch((sys.executable, "-SE", str(BOTS / "wayward.py"), *habit), ".")


def play(*habit, clock=CLOCK):
    """Returns the record of one hand, with this bot in seat 0 and functions in the others."""
    terms, records = Terms(CLASSIC.replace(max_hands=1), clock, "test"), []
    bots = ("mine", "other", "other", "other")
    sitting = Sitting(pairing("mine", "other"), 0, bots, (Fixture(1, 0),), terms, 0, 1)
    functions = {"other": lambda request, rules: request["legal"][0]}
    trio.run(play_sitting, sitting, {"mine": launch_of(*habit)}, functions, False, records.append)
    return records[0]


def warnings_of(records):
    hold_ups = HoldUps(CLOCK, (warnings := []).append)
    hold_ups.note(records)
    hold_ups.tell()
    return " ".join(warnings)


@pytest.fixture
def without_schedstat(monkeypatch):
    monkeypatch.setattr(linux_threads, "counts_waits", lambda: False)


@pytest.mark.parametrize("where", ["itself", "children"])
def test_a_crowded_core_costs_an_honest_bot_nothing_and_the_run_says_so(where):
    with crowded_core(4):
        record = play("computes_its_bid", "0.2", where, clock=Clock(500, 0, 60_000))
    assert not record.faults
    assert 150_000 < record.timings[0].worst_us < 500_000
    assert "held bots up" in warnings_of([record] * 5)


def test_a_bot_is_not_billed_if_the_referee_loses_the_core_before_it_asks(monkeypatch):
    def delayed(pipes, data, exchange=Pipes.exchange):
        until = time.monotonic() + (0.12 if b'"type":"bid"' in data else 0)
        while time.monotonic() < until:
            os.sched_yield()
        return exchange(pipes, data)

    monkeypatch.setattr(Pipes, "exchange", delayed)
    with crowded_core(3):
        assert not play("computes_its_bid", "0.015").faults


@pytest.mark.parametrize(
    "how", ["asleep", "spinning", "threads", "children", "brief_children", "uncounted_children"]
)
def test_a_bot_that_hangs_by_its_own_doing_is_timed_out(how):
    (fault,) = play("hangs", how, "3").faults
    assert fault.kind == "timeout"
    assert f"It computed for {fault.facts.cpu_ms:,} ms" in cause_of(fault)
    if how in ("asleep", "spinning"):
        assert (fault.facts.cpu_ms > 50) == (how == "spinning")


def test_a_timeout_on_a_crowded_core_tells_the_bots_time_from_its_wait():
    with crowded_core(3):
        (fault,) = play("hangs", "spinning").faults
    assert 80 < fault.facts.cpu_ms < fault.facts.wait_ms
    assert f"held it up for {fault.facts.wait_ms:,} ms" in cause_of(fault)


def test_a_build_is_billed_only_its_own_time():
    script = "import time\nwhile time.process_time() < 0.2: pass"
    with crowded_core(4):
        assert run_to_end(Launch((sys.executable, "-SE", "-c", script), "."), 0.5)[0] is None


def test_without_counts_of_waits_a_timeout_in_doubt_is_played_again(without_schedstat):
    with crowded_core(4):
        record = play("computes_its_bid", "0.2", "itself", clock=Clock(500, 0, 60_000))
    assert (record.faults, record.was_in_doubt) == ([], True)
    assert "1 game had to be played again" in warnings_of([record])


def test_without_counts_of_waits_a_spinning_bot_is_still_timed_out(without_schedstat):
    assert play("hangs", "spinning", clock=Clock(300, 0, 60_000)).forfeit.kind == "timeout"


def test_a_timeout_that_stays_in_doubt_stops_the_run_and_is_not_scored(without_schedstat):
    with crowded_core(1), pytest.raises(InDoubt, match="too busy to time mine"):
        play("hangs", "asleep", clock=Clock(50, 0, 60_000))
