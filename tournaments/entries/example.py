"""A first attempt, so that `arena run class` has a hand-in to mark."""

import json
import sys

for line in sys.stdin:
    request = json.loads(line)
    if "legal" not in request:
        continue
    move = request["legal"][0]
    if request["type"] == "bid":
        winners = sum(card[0] in "AK" or card in ("QS", "JS") for card in request["hand"])
        move = max(1, winners)
    print(json.dumps({"id": request["id"], "move": move}), flush=True)
