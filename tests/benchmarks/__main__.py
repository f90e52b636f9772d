"""`make bench` runs them all, and `make bench ONLY="speed storage"` some. Use an idle machine."""

import subprocess
import sys

NAMES = ("speed", "clock", "library", "startup", "storage", "fit", "cluster", "site", "course",
         "practice", "trust", "matchmaking", "duplicate", "review", "hands", "tuning",
         "marking", "year", "endings", "double_nil")  # fmt: skip

for name in sys.argv[1:] or NAMES:
    if name not in NAMES:
        sys.exit(f"There is no benchmark {name}. Choose from {', '.join(NAMES)}.")
    print(f"\n{name}", flush=True)
    # A process each, since a child's peak memory starts from its parent's.
    code = f"from tests.benchmarks.{name} import run; run()"
    subprocess.run([sys.executable, "-c", code], check=True)
