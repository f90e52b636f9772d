"""Another bot, with one fault planted in it: `planted.py FAULT COMMAND...`."""

import json
import subprocess
import sys


def overbids(request, move):
    return min(move + 1, request["legal"][-1]) if request["type"] == "bid" and move else move


def never_covers(request, move):
    partner = (request.get("seat", 0) + 2) % 4
    if request["type"] == "play" and request["bids"][partner] == request["taken"][partner] == 0:
        return min(request["legal"], key=lambda c: (c[1] == "S", "23456789TJQKA".index(c[0])))
    return move


def leads_at_random(request, move):
    if request["type"] == "play" and not request["trick"]["cards"]:
        return request["legal"][request["seed"] % len(request["legal"])]
    return move


pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
with subprocess.Popen(sys.argv[2:], **pipes) as sound:
    for line in sys.stdin:
        sound.stdin.write(line)
        if "legal" in (message := json.loads(line)):
            move = globals()[sys.argv[1]](message, json.loads(sound.stdout.readline())["move"])
            print(json.dumps({"id": message["id"], "move": move}), flush=True)
