"""Plays each sample bot against the one below it, and fails if a rung is too close.

python tests/benchmarks/ladder.py [--games N] [--jobs N] [--seed TEXT] [--rules PRESET]
    [--rule KEY=VALUE] [BOT...]
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ARENA = Path(sys.executable).with_name("arena")
# Each bot, the one below it, and the share of their games that it must win.
RUNGS = {
    "greedy": ("random", 0.95),
    "heuristic": ("greedy", 0.75),
    "counter": ("heuristic", 0.58),
    "montecarlo": ("heuristic", 0.55),
    "search": ("counter", 0.75),
}


def play(upper: str, lower: str, options: list[str]) -> tuple[int, int]:
    """The upper bot's wins, and the games played."""
    with tempfile.TemporaryDirectory() as folder:
        command = [str(ARENA), "run", upper, lower, "--format", "json", "--out", "ladder.db"]
        result = json.loads(subprocess.check_output(command + options, cwd=folder))
    rows = {row["name"]: row for row in result["standings"]}
    if any(row["forfeits"] for row in rows.values()):
        sys.exit(f"{upper} against {lower} had forfeits, so it says nothing of their strength")
    return rows[upper]["wins"], rows[upper]["games"]


def main() -> int:
    parser = argparse.ArgumentParser(description="Measure the sample bots' ladder.")
    parser.add_argument("bots", nargs="*", default=list(RUNGS), help="the rungs, by upper bot")
    defaults = {"games": "400", "jobs": "1", "seed": "ladder", "rules": "classic"}
    for name, default in defaults.items():
        parser.add_argument(f"--{name}", default=default)
    parser.add_argument("--rule", action="append", default=[])
    arguments = parser.parse_args()
    if not RUNGS.keys() >= set(arguments.bots):
        parser.error(f"the rungs are {', '.join(RUNGS)}")
    options = [f"--{name}={getattr(arguments, name)}" for name in defaults]
    options += [f"--rule={each}" for each in arguments.rule]

    passed = True
    for upper in arguments.bots:
        lower, required = RUNGS[upper]
        started = time.monotonic()
        wins, games = play(upper, lower, options)
        passed &= wins >= required * games
        print(
            f"{upper} beat {lower} in {wins} of {games} games, {wins / games:.1%}"
            f" (needs {required:.0%}), in {time.monotonic() - started:.0f} s",
            flush=True,
        )
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
