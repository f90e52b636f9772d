"""`tunable.py --sample FILE --x X --style S`, with Y in its environment. It is that sample,
but bids too high the further X is from 0.7. It plays at random the further Y is from 30, or
if S is wild."""

import argparse
import os
import random
import runpy

parser = argparse.ArgumentParser()
parser.add_argument("--sample")
parser.add_argument("--x", type=float, default=0.7)
parser.add_argument("--style", default="sound")
parser.add_argument("--idle")
given = parser.parse_args()
sample = runpy.run_path(given.sample)
sound = sample["choose"]
overbids = 3 * (given.x - 0.7) ** 2
blunders = ((float(os.environ.get("Y", 30)) - 30) / 100) ** 2 + 0.2 * (given.style == "wild")


def choose(request, rules):
    move, dice = sound(request, rules), random.Random(request.get("seed"))
    if request["type"] == "bid" and move and dice.random() < overbids:
        return min(move + 3, request["legal"][-1])
    if request["type"] == "play" and dice.random() < blunders:
        return dice.choice(request["legal"])
    return move


sample["main"].__globals__["choose"] = choose
sample["main"]()
