"""A version 1 bot. With an argument, it makes an illegal move now and then."""

import json
import sys

for line in sys.stdin:
    message = json.loads(line)
    if "legal" in message:
        seed = message.get("seed", 1)
        legal = message["legal"][:5] if message["type"] == "bid" else message["legal"]
        move = "pass" if sys.argv[1:] and seed % 23 == 0 else legal[seed % len(legal)]
        print("asked to", message["type"], file=sys.stderr)
        print(json.dumps({"id": message["id"], "move": move, "note": "why not"}), flush=True)
