"""A version 1 bot that values its moves. With `--shaky N`, every Nth move or so is illegal."""

import json
import sys

every = int(sys.argv[2]) if sys.argv[1:2] == ["--shaky"] else None
for line in sys.stdin:
    message = json.loads(line)
    if "legal" in message:
        seed = message.get("seed", 1)
        legal = message["legal"][:5] if message["type"] == "bid" else message["legal"]
        move = "pass" if every and seed % every == 0 else legal[seed % len(legal)]
        values = [0.6 - 0.01 * place for place in range(len(message["legal"]))]
        print("asked to", message["type"], file=sys.stderr)
        reply = {"id": message["id"], "move": move, "note": "why not", "values": values}
        print(json.dumps(reply), flush=True)
