"""What `search` can gain from the double nil of `classic`, which costs nothing if it fails."""

import json
import subprocess
from statistics import fmean

import msgspec

import arena
from arena.records.messages import game_start
from arena.spades.rules import CLASSIC
from tests.benchmarks.measure import report, workshop
from tests.sample_bots.built import search_command

GAMES = 300


def points_by_bid(search, request, seed):
    asked = request | {"id": 1, "seed": seed, "time_ms": 40}
    for message in (game_start(CLASSIC, request["seat"], judging=True), asked):
        search.stdin.write(msgspec.json.encode(message) + b"\n")
    search.stdin.flush()
    outcomes = json.loads(search.stdout.readline())["outcomes"]
    return {int(bid): each["points"] for bid, each in outcomes.items()}


def gain_from_a_second_nil(search, request):
    """One look chooses and another measures, or noise would pass for a gain."""
    points = points_by_bid(search, request, 1)
    if max(points, key=points.get) != 0:
        return None
    other = max(filter(None, points), key=points.get)
    points = points_by_bid(search, request, 2)
    return points[0] - points[other]


def run():
    with workshop():
        played = arena.run(["search --work 0", "search --work 1"], games=GAMES, seed="double nil")
        requests = (each["request"] for each in played.decisions(distinct=True))
        bids = [request for request in requests if request["type"] == "bid"]
        after_a_nil = [each for each in bids if each["bids"][(each["seat"] + 2) % 4] == 0]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(search_command(), **pipes) as search:
            gains = [gain_from_a_second_nil(search, request) for request in after_a_nil]
    taken, turns = [gain for gain in gains if gain is not None], len(bids) / 2
    report("a team's hands", turns)
    report("  in which a partner had bid nil", len(after_a_nil))
    report("  in which search would then bid nil too", len(taken))
    report("its gain when it does", fmean(taken), "points")
    report("its gain in an average hand", sum(taken) / turns, "points")
