"""The monitor's accounts, on a clock and readings that the test sets. The tests of the sandbox
try it on real processes."""

import signal

import pytest

from arena.bots.sandbox.launch import Confinement
from arena.bots.sandbox.usage import Usage
from arena.referee import monitor
from arena.referee.monitor import Monitor

pytestmark = [pytest.mark.quick, pytest.mark.smoke]


class Process:
    """Stands for both the pipes and their child."""

    confinement = Confinement((), memory_mb=100)
    limit_mb = 100

    def __init__(self, table):
        self.child, self.signals, self.breach, self.restrained = self, [], None, False
        self.group = self
        self.memory_mb = self.cpu_s = self.time_stopped_s = 0
        self.account = table.monitor.watch(self)
        self.account.looked_at = table.now

    def usage(self):
        return Usage(self.memory_mb, self.cpu_s)

    def stopped_s(self):
        return self.time_stopped_s

    def kill(self):
        self.signals.append(signal.SIGKILL)

    def stop(self):
        self.signals.append(signal.SIGSTOP)


class Table:
    def __init__(self):
        self.now, self.monitor = 0.0, Monitor()
        self.bot, self.rival = Process(self), Process(self)

    def second(self, cpu_s, own_turn_s=0.0, stopped_s=0.0):
        """One in which the bot uses so much."""
        self.now += 1
        self.bot.cpu_s += cpu_s
        self.bot.account.turns_s += own_turn_s
        self.bot.time_stopped_s += stopped_s
        self.monitor.inspect(self.bot)


@pytest.fixture
def table(monkeypatch):
    made = Table()
    monkeypatch.setattr(monitor, "monotonic", lambda: made.now)
    monkeypatch.setattr(monitor.system, "our_cores", lambda: {0})
    return made


def test_thinking_in_its_own_turns_is_free(table):
    for _ in range(10):
        table.second(0.9, own_turn_s=0.9)
    assert (table.bot.signals, table.bot.restrained, table.bot.breach) == ([], False, None)


def test_a_long_turn_is_not_taken_for_computing_out_of_turn(table):
    table.monitor.give_floor(table.bot)
    table.second(1), table.second(1)
    table.monitor.give_floor(None)
    table.second(0, own_turn_s=2)
    assert (table.bot.signals, table.rival.signals) == ([], [signal.SIGSTOP])


def test_computing_out_of_turn_gets_it_stopped_and_is_no_fault(table):
    table.second(0.04)
    assert not table.bot.restrained
    table.second(0.04)
    assert (table.bot.signals, table.bot.restrained) == ([signal.SIGSTOP], True)
    assert table.bot.breach is None


def test_computing_while_stopped_is_a_fault_once_it_is_past_doubt(table):
    table.second(0.2, stopped_s=1)
    assert table.bot.breach is None
    table.second(0.2, stopped_s=1)
    assert table.bot.breach == ("cpu", "ran_while_stopped", {})
    assert table.bot.signals[-1] == signal.SIGKILL


def test_a_child_that_is_missed_for_one_look_is_not_billed_twice(table):
    table.second(0.9, own_turn_s=0.9)
    table.second(-0.9, stopped_s=1), table.second(0.9, stopped_s=1)
    assert (table.bot.signals, table.bot.breach) == ([], None)


@pytest.mark.parametrize(
    ("used", "facts"), [(100, None), (100.2, {"used_mb": 101, "limit_mb": 100})]
)
def test_memory_over_the_limit_is_a_fault(table, used, facts):
    table.bot.memory_mb = used
    table.second(0)
    assert table.bot.breach == (facts and ("memory", "over_memory", facts))


def test_a_bot_that_has_left_is_let_be(table):
    table.monitor.release(table.bot)
    table.bot.memory_mb = 999
    table.second(0), table.monitor.give_floor(table.rival)
    assert (table.bot.signals, table.bot.breach) == ([], None)
