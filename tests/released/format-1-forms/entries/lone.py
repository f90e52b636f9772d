import json
import sys

for line in sys.stdin:
    request = json.loads(line)
    if "legal" in request:
        print(json.dumps({"id": request["id"], "move": request["legal"][0]}), flush=True)
