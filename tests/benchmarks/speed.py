"""A whole `arena run` of instant C bots, turn about with the bare pipe round trip."""

import os
import subprocess
from statistics import median

from tests.benchmarks.measure import (
    DECISIONS_A_HAND,
    HERE,
    arena,
    hands_in,
    on_one_core,
    report,
    workshop,
)

GAMES, TURNS = 2000, 3


def floor():
    done = subprocess.run(["./floor", "500000"], capture_output=True, preexec_fn=on_one_core)
    return float(done.stdout)


def per_decision(*flags, games=GAMES, one_core=True):
    cost = arena("run", "a.c", "b.c", "--games", games, "--seed", "bench", "--out", "bench.db",
                 *flags, one_core=one_core)  # fmt: skip
    decisions = hands_in("bench.db") * DECISIONS_A_HAND
    os.remove("bench.db")
    return cost.seconds * 1e6 / decisions, cost.peak_mb


def run():
    with workshop():
        subprocess.run(["cc", "-O2", "-o", "floor", HERE / "floor.c"], check=True)
        for mode in ("off", "required"):  # so that the builds are not timed
            per_decision("--sandbox", mode, games=2)
        turns = []
        for _ in range(TURNS):
            before = floor()
            plain, peak = per_decision("--jobs", 1, "--sandbox", "off")
            after = floor()
            confined, _ = per_decision("--jobs", 1, "--sandbox", "required")
            both, _ = per_decision("--jobs", 2, "--sandbox", "off", one_core=False)
            turns.append(((before + after) / 2, plain, confined, both, peak))

    report("pipe floor", median(turn[0] for turn in turns), "µs")
    report("a decision, on one core", median(turn[1] for turn in turns), "µs")
    report("  over the floor", median(turn[1] / turn[0] for turn in turns), "×", most=2.3)
    report("  in the worst turn", max(turn[1] / turn[0] for turn in turns), "×")
    report("sandbox on, over off", median(turn[2] / turn[1] for turn in turns), "×", most=1.15)
    report(
        "games a second, --jobs 2 over one core", median(t[1] / t[3] for t in turns), "×", least=1.7
    )
    report("largest process", max(turn[4] for turn in turns), "MB", most=100)
