"""How much a club's ladder stores in a year: simulated games, at the size of real ones."""

import os
import tarfile

import numpy as np

from tests.benchmarks.measure import arena, report, workshop
from tests.ratings.ladders import Club

GAMES_EACH, YEAR_S = 200, 365 * 24 * 3600
# Bots that are close play longer games, and a ladder pairs such bots.
CLOSE_BOTS, REAL_GAMES = ("heuristic", "counter"), 400


def bytes_a_game():
    """Return what a game takes in the results file, and in a backup."""
    with workshop():
        arena("run", *CLOSE_BOTS, "--games", REAL_GAMES, "--seed", "year", "--out", "y.db")
        with tarfile.open("y.tar.gz", "w:gz", compresslevel=3) as archive:
            archive.add("y.db")
        return [os.path.getsize(name) / REAL_GAMES for name in ("y.db", "y.tar.gz")]


def run():
    stored, packed = bytes_a_game()
    report("a real game, stored", stored, "bytes")
    report("  in a backup", packed, "bytes")
    for members, uploads in ((10, 0), (10, 100)):
        club, between = Club(members, seed=1), YEAR_S / (uploads + 1)
        rests = [club.serve(GAMES_EACH, between)]
        for _ in range(uploads):
            club.upgrade(club.dice.integers(members))
            rests.append(club.serve(GAMES_EACH, between))
        print(f"  {members} bots, and {uploads} new versions")
        report("games", club.games)
        report("results file", club.games * stored / 1e6, "MB")
        report("a backup", club.games * packed / 1e6, "MB")
        report("times that it came to rest before the next version", 100 * np.mean(rests), "%")
        report("median half-width of an interval", np.median(club.misses()[1]), "Elo")
