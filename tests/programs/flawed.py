"""A bot with one flaw that only one step of the check finds: `flawed.py FLAW`."""

import json
import sys
import time

flaw = sys.argv[1]
games = 0


def move_for(message):
    kind, legal = message["type"], message["legal"]
    if kind == "bid":
        return 3
    if kind == "play" and not message["trick"]["cards"]:
        if flaw == "leads_spades_early":
            return message["hand"][-1]
        if flaw == "never_breaks_spades" and not message["spades_broken"]:
            return next(card for card in legal if card[1] != "S")
    return legal[0]


def read(message):
    global games
    games += message["type"] == "game_start"
    if flaw == "lasts_one_game" and games > 1 and message["type"] == "play":
        sys.exit("the table is still full")
    known = ("hello", "game_start", "bid", "play", "hand_end", "game_end")
    if flaw == "refuses_unknown_messages" and message["type"] not in known:
        sys.exit(f"what is {message['type']}?")
    if flaw == "refuses_unknown_fields" and set(message.get("trick", ())) - {"leader", "cards"}:
        sys.exit("a trick has two fields")
    if flaw == "overruns" and "time_ms" in message:
        time.sleep(message["time_ms"] / 1000 + 0.01)
    return "legal" in message and (flaw != "knows_only_the_usual" or message["type"] in known)


for line in sys.stdin:
    if read(message := json.loads(line)):
        print(json.dumps({"id": message["id"], "move": move_for(message)}), flush=True)
