"""The bill for made-up readings, and what is read of a made-up machine."""

import pytest

from arena.bots.sandbox import stopwatch
from arena.bots.sandbox.meter import Reading
from arena.bots.sandbox.stopwatch import Stopwatch
from arena.system.group import Process, Thread
from arena.system.linux_host import TICK_S, idle_and_stolen_s, quotas

pytestmark = pytest.mark.quick


class Script:
    """A meter for one thread on one core, whose every lap is the same."""

    pid, cores, hides_children = 1, 1, False

    def __init__(self, lap=0.05, ran=0, waited=0, idle=0, stolen=0, throttled=0, counts=True):
        def reading(n):
            threads = {1: Thread(n * ran, n * waited)} if counts else None
            host = n * idle, n * stolen, n * throttled
            return Reading(n * lap, {1: Process(n * ran)}, threads, *host)

        self._readings = map(reading, range(1000))
        self.read()

    def read(self):
        self.last = next(self._readings)
        return self.last


@pytest.mark.parametrize(
    ("each_lap", "billed", "doubt"),
    [
        ({"ran": 0.05}, 5, 0),
        ({"idle": 0.05}, 5, 0),
        ({}, 5, 0),  # asleep, while something else has the core
        ({"ran": 0.01, "waited": 0.04}, 1, 0),
        ({"ran": 0.01, "waited": 0.02}, 3, 0),
        ({"ran": 0.01, "waited": 0.04, "idle": 0.04, "throttled": 1}, 1, 0),
        ({"ran": 0.01, "stolen": 0.04}, 1, 0),
        ({"ran": 0.05, "stolen": 0.04}, 1, 0),  # a kernel that counts it as computing
        ({"lap": 3600}, 0, 0),  # a laptop's lid
        ({"counts": False, "idle": 0.05}, 5, 0),
        ({"counts": False, "ran": 0.01}, 1, 4),
        ({"counts": False, "ran": 0.01, "idle": 0.04, "throttled": 1}, 1, 4),
    ],
    ids=str,
)
def test_a_program_is_billed_its_own_computing_and_sleeping(monkeypatch, each_lap, billed, doubt):
    watch = Stopwatch(Script(**each_lap), 0, 10)
    for lap in range(1, 101):
        monkeypatch.setattr(stopwatch, "monotonic", lambda lap=lap: lap)
        watch.tick()
    assert (watch.billed, watch.doubt_s) == pytest.approx((billed, doubt), abs=0.06)


@pytest.mark.parametrize(("has_replied", "billed"), [(True, 0.05), (False, 0.1)])
def test_a_reply_that_waits_for_the_referee_to_get_a_core_is_not_late(
    monkeypatch, has_replied, billed
):
    watch = Stopwatch(meter := Script(), 0, 10)
    monkeypatch.setattr(stopwatch, "monotonic", lambda: watch.started + 0.05)
    watch.tick()
    late = meter.last._replace(at=0.1, our_wait_s=0.05)
    monkeypatch.setattr(meter, "read", lambda: late)
    monkeypatch.setattr(stopwatch, "monotonic", lambda: 1)
    watch.tick(has_more=lambda: has_replied)
    assert watch.billed == pytest.approx(billed)


@pytest.mark.parametrize(
    ("cgroup", "files", "cores"),
    [
        ("0::/", {"cpu.max": "150000 100000"}, [1.5]),
        ("0::/a/b", {"a/b/cpu.max": "max 100000", "a/cpu.max": "200000 100000"}, [2]),
        ("0::/a", {"a/cpu.max": "max 100000"}, []),
        ("1:cpu,cpuacct:/docker/a", {"cpu,cpuacct/cpu.cfs_quota_us": "50000",
                                     "cpu,cpuacct/cpu.cfs_period_us": "100000"}, [0.5]),
        ("1:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, []),
    ],
)  # fmt: skip
def test_a_quota_is_found_in_either_version_of_cgroups_and_at_any_level(
    arena, cgroup, files, cores
):
    arena.write("proc/self/cgroup", f"{cgroup}\n")
    for name, text in files.items():
        arena.write(f"sys/fs/cgroup/{name}", f"{text}\n")
    assert list(quotas(arena.folder).values()) == cores


def test_stolen_time_is_read_for_each_core(arena):
    arena.write("proc/stat", "cpu  9 9 9 9 9 9 9 9 9 9\ncpu3 1 2 3 40 5 6 7 80 9 10\nintr 1\n")
    assert list(idle_and_stolen_s(arena.folder)) == [(3, 45 * TICK_S, 80 * TICK_S)]
