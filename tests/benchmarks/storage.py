"""10,000 games and 100,000. They have one hand each, the worst case for bytes a hand."""

import os
from statistics import median

from tests.benchmarks.measure import arena, hands_in, report, workshop


def measure(games):
    out = f"{games}.db"
    play = ("run", "t.toml", "--games", games, "--out", out)
    return {
        "run": arena(*play),
        "rerun": median(arena(*play).seconds for _ in range(5)),
        "standings": median(arena("standings", out).seconds for _ in range(5)),
        "export": arena("export", out),
        "bytes": os.path.getsize(out) / hands_in(out),
    }


def run():
    with workshop() as folder:
        (folder / "t.toml").write_text('bots = ["a.c", "b.c"]\n[rules]\nmax_hands = 1')
        small, large = measure(10_000), measure(100_000)
    report("standings of 100,000 games", large["standings"], "s", most=1)
    report("a rerun with nothing to play", large["rerun"], "s", most=1)
    report("on disk, a hand", large["bytes"], "bytes", most=250)
    for name in ("run", "export"):
        report(
            f"{name}: time for ten times the games",
            large[name].seconds / small[name].seconds,
            "×",
            most=10,
        )
        report(f"{name}: memory at 10,000 games", small[name].peak_mb, "MB")
        report(f"{name}: memory at 100,000 games", large[name].peak_mb, "MB", most=100)
