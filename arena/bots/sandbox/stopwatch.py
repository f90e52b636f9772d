"""The time that a program is billed for one move, start-up or build.

It is billed for its own computing and its own sleeping, and never for time in which it was ready
and the machine ran something else. The time is cut into laps. In each, what the program did not
spend computing is a gap, and the gap is its own unless the system's counts explain it.
"""

from collections.abc import Callable
from dataclasses import dataclass

from arena.bots.sandbox.meter import Meter, Reading
from arena.errors import HostError
from arena.system import monotonic
from arena.system.group import Process, Thread

# A program that is done within the first lap costs no reading, and is billed by the wall clock.
FIRST_LAP_S, LAP_S, _SHORTEST_LAP_S = 0.01, 0.05, 0.002
# A lap this much too long, when we were not waiting for a core, means that we were suspended.
STALL_S = 0.1
# How many times its limit a program may spend in doubt, when it will not be tried again.
MOST_PATIENCE = 16
# A program that is always ready and hardly runs must not keep us for ever. It is in doubt once it
# has waited for this many times its limit, or this many seconds if that is longer.
MOST_WAITS = 20


class InDoubt(HostError):
    """The error for a program that has had all our patience, when the host may have taken its
    time."""

    def __init__(self, name: str) -> None:
        super().__init__(
            f"The machine is too busy to time {name}, so nothing is held against it. "
            "Try again when the machine is quieter."
        )


@dataclass
class _Queuing:
    """A ready thread's wait in progress, which the system has yet to count.

    It has lasted `at_most_s`, of which `behind_own_s` may have been spent behind the program's
    other threads.
    """

    at_most_s: float = 0
    behind_own_s: float = 0


class Stopwatch:
    """A stopwatch that bills a program for its own time only.

    `billed` and `cpu_s` are as of the last reading. `doubt_s` is the time that may have been the
    program's own or the host's, where the system can't tell, and it is not billed.

    `allies` gives the CPU time of programs that work for this one. They are not the host, so
    waiting for them is not excused.
    """

    def __init__(
        self, meter: Meter, started: float, limit: float, patience: float = MOST_PATIENCE,
        allies: Callable[[], float] = float,
    ) -> None:  # fmt: skip
        self.billed = self.cpu_s = self.doubt_s = 0.0
        self.started = self._read_at = started
        self.limit = limit
        self._meter, self._patience, self._allies = meter, patience, allies
        self._due_at = started + min(FIRST_LAP_S, limit)
        self._is_first_lap = True
        self._has_spoken = self._is_stopped = False
        self._own_s = self._stalled_s = self._stolen_s = self._allies_s = 0.0
        self._unsettled_s = 0.0
        """The part of the gaps so far that a wait in progress may yet explain."""
        self._ahead_s = 0.0
        """The part of the next lap that the last reading counted, since a reading takes time."""
        self._queuing: dict[int, _Queuing] = {}
        self._unreaped_s, self._spare_faults = 0.0, 0

    @property
    def held_s(self) -> float:
        """The time that was not billed."""
        return self._read_at - self.started - self.billed

    @property
    def is_up(self) -> bool:
        return self.billed >= self.limit or self.is_in_doubt

    @property
    def is_in_doubt(self) -> bool:
        """Whether we have waited long enough, although the program has not been billed its
        limit."""
        return self.billed < self.limit and (
            self.doubt_s > self._patience * self.limit
            or self.held_s - self._stalled_s > MOST_WAITS * max(self.limit, 1)
        )

    def pause_s(self) -> float:
        """Return how long it is until the next reading is due."""
        return max(0.0, self._due_at - monotonic())

    def tick(self, has_spoken: bool = False, has_more: Callable[[], object] = bool) -> None:
        """Take a reading if one is due.

        `has_spoken` is whether the program has written since the last call. `has_more` is called
        after the reading, and says whether it has written something that we have not read.
        """
        self._has_spoken |= has_spoken
        if monotonic() >= self._due_at:
            self._read(has_more)
            left_s = self.limit - self.billed - self._unsettled_s
            self._due_at = max(self._read_at + min(LAP_S, left_s), monotonic() + _SHORTEST_LAP_S)

    def stop(self) -> None:
        """Settle the bill of a program that has finished. Safe to call twice."""
        if self._is_stopped:
            return
        self._has_spoken = self._is_stopped = True
        if self._is_first_lap and (now := monotonic()) < self._due_at:
            self.billed, self._read_at = now - self.started, now
        else:
            self._read()

    def _read(self, has_more: Callable[[], object] = bool) -> None:
        meter = self._meter
        old, new = meter.last, meter.read()
        self._has_spoken |= bool(has_more())
        lap_s, self._read_at = new.at - self._read_at, new.at
        cpu_s = self._computed(old, new)
        allies_s, self._allies_s = self._allies_s, max(self._allies_s, self._allies())
        if self._is_first_lap:  # `old` was read before the stopwatch began
            cpu_s = busy_s = min(cpu_s, lap_s * meter.cores)
        else:
            busy_s = cpu_s + self._allies_s - allies_s
            self._stolen_s += new.stolen_s - old.stolen_s
        self.cpu_s += cpu_s
        work_s = self._work(old, new, busy_s)
        work_s = min(work_s, lap_s) if self._is_first_lap else work_s
        self._own_s += work_s + self._slept(old, new, lap_s, busy_s, work_s)
        # Some kernels count stolen time as the program's computing.
        most_s = max(0.0, new.at - self.started - self._stalled_s - self._stolen_s)
        self.billed = most_s if meter.hides_children else min(self._own_s, most_s)
        self._is_first_lap = self._has_spoken = False

    def _computed(self, old: Reading, new: Reading) -> float:
        """Return the lap's CPU time, and see that every child that has ended has been counted."""
        cpu_s = reaped_s = 0.0
        reaped_faults = owed_faults = 0
        for pid, process in new.processes.items():
            before = old.processes.get(pid, Process(0))
            cpu_s += max(0.0, process.cpu_s - before.cpu_s)
            reaped_s += process.reaped_s - before.reaped_s
            reaped_faults += process.reaped_faults - before.reaped_faults
        for pid in old.processes.keys() - new.processes.keys():
            ended = old.processes[pid]
            self._unreaped_s += ended.cpu_s + ended.reaped_s  # it must not be billed again
            owed_faults += max(1, ended.faults) + ended.reaped_faults
        owed_faults = max(0, owed_faults - self._spare_faults)
        self._spare_faults = max(0, reaped_faults - owed_faults)
        if new.threads and self._meter.pid in new.processes and not self._is_first_lap:
            self._meter.hides_children |= owed_faults > reaped_faults
        known_s = min(reaped_s, self._unreaped_s)
        self._unreaped_s -= known_s
        return cpu_s + reaped_s - known_s

    def _work(self, old: Reading, new: Reading, busy_s: float) -> float:
        """Return the least time that the lap's computing would take on an idle machine."""
        if old.threads is None or new.threads is None:
            return busy_s
        ran = (now.ran_s - old.threads.get(n, Thread()).ran_s for n, now in new.threads.items())
        return max(busy_s / self._meter.cores, min(busy_s, max(ran, default=0)))

    def _slept(
        self, old: Reading, new: Reading, lap_s: float, busy_s: float, work_s: float
    ) -> float:
        """Return how much of the gaps is now known to be the program's own."""
        our_wait_s = new.our_wait_s - old.our_wait_s
        if lap_s - work_s - (0 if self._is_first_lap else our_wait_s) > LAP_S + STALL_S:
            self._stalled_s += lap_s - work_s - LAP_S  # the rest counts towards MOST_WAITS
            return 0
        gap_s = self._unsettled_s + lap_s - work_s - (new.stolen_s - old.stolen_s) - self._ahead_s
        # While a core is idle, nothing keeps the program from it but a quota.
        is_idle_known = not self._is_first_lap and new.throttlings == old.throttlings
        crowded_s = max(0.0, gap_s - (new.idle_s - old.idle_s if is_idle_known else 0))
        if new.threads is None:
            self.doubt_s += crowded_s
            gap_s -= crowded_s
        else:
            least_s, most_s = self._waits(old, new, lap_s, busy_s)
            if not self._has_spoken:  # or else it may have slept until we had a core to read with
                # We may also have lost the core before its request was sent, and be late for that.
                late_s = max(0.0, new.at - self._due_at) if self._is_first_lap else 0
                our_wait_s = min(our_wait_s, late_s)
            least_s, most_s = least_s + max(0.0, our_wait_s - work_s), most_s + our_wait_s
            gap_s -= max(least_s, min(most_s, crowded_s))
        self._ahead_s, gap_s = min(max(0.0, -gap_s), new.took_s), max(0.0, gap_s)
        queuing_s = max((wait.at_most_s for wait in self._queuing.values()), default=0)
        self._unsettled_s = 0 if self._is_stopped else min(gap_s, queuing_s)
        return gap_s - self._unsettled_s

    def _waits(
        self, old: Reading, new: Reading, lap_s: float, busy_s: float
    ) -> tuple[float, float]:
        """Return the least and the most that the host can have kept the program waiting, by the
        waits that ended in this lap. Its threads may have waited all at once, or in turn."""
        assert old.threads is not None and new.threads is not None
        waits, queuing = [0.0], {}
        for number, now in new.threads.items():
            before, queued = (
                old.threads.get(number, Thread()),
                self._queuing.get(number, _Queuing()),
            )
            ran_s, waited_s = min(busy_s, now.ran_s - before.ran_s), now.waited_s - before.waited_s
            behind_own_s = queued.behind_own_s + (busy_s - ran_s) / self._meter.cores
            waits.append(max(0.0, waited_s - behind_own_s))
            if now.is_ready:
                at_most_s = (0 if ran_s or waited_s else queued.at_most_s) + max(0.0, lap_s - ran_s)
                queuing[number] = _Queuing(at_most_s, max(0.0, behind_own_s - waited_s))
        self._queuing = queuing
        # A thread that ends takes its count with it.
        has_lost_counts = self._spare_faults or old.threads.keys() - new.threads.keys()
        return max(waits), float("inf") if has_lost_counts else sum(waits)
