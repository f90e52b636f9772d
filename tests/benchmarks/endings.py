"""Whether solving the last tricks exactly makes `search` stronger, and its values truer."""

import subprocess

from arena.shipped import SAMPLES
from tests.benchmarks.measure import HERE, report, workshop

SEARCH = SAMPLES / "search"
PARTS = """position game hand weights policy chance inference deals prospect ending slips outcomes
    race training/practice"""
# By the number of tricks that are left.
POSITIONS = {2: 4000, 3: 4000, 4: 3000}


def run():
    with workshop():
        sources = [HERE / "endings.c", *(SEARCH / f"{name}.c" for name in PARTS.split())]
        subprocess.run(["cc", "-O2", "-I", SEARCH, "-o", "endings", *sources, "-lm"], check=True)
        for tricks, positions in POSITIONS.items():
            command = ["./endings", SEARCH / "weights/4-players.bin", str(tricks), str(positions)]
            gain, doubt, error, error_doubt = map(float, subprocess.check_output(command).split())
            report(
                f"{tricks} tricks: gain in the chance of winning, a decision", 1e4 * gain, "/10k"
            )
            report("  give or take", 1e4 * doubt, "/10k")
            report("  change in the squared error of its value", 100 * error, "%")
            report("  give or take", 100 * error_doubt, "%")
