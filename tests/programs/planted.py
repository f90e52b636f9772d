"""A sample bot with one fault planted in it: `planted.py SAMPLE_FILE FAULT`."""

import runpy
import sys

sample = runpy.run_path(sys.argv[1])
sound = sample["choose"]


def overbids(request, rules):
    move = sound(request, rules)
    return min(move + 1, request["legal"][-1]) if request["type"] == "bid" and move else move


def never_covers(request, rules):
    partner = (request.get("seat", 0) + 2) % 4
    if request["type"] == "play" and request["bids"][partner] == request["taken"][partner] == 0:
        return min(request["legal"], key=lambda c: (c[1] == "S", "23456789TJQKA".index(c[0])))
    return sound(request, rules)


def leads_at_random(request, rules):
    if request["type"] == "play" and not request["trick"]["cards"]:
        return request["legal"][request["seed"] % len(request["legal"])]
    return sound(request, rules)


sample["main"].__globals__["choose"] = globals()[sys.argv[2]]
sample["main"]()
