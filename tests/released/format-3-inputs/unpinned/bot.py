import importlib
import json
import sys

print(*(f"{n}=={importlib.import_module(n).VERSION}" for n in ["brain"]), file=sys.stderr)
for line in sys.stdin:
    if "legal" in (message := json.loads(line)):
        print(json.dumps({"id": message["id"], "move": message["legal"][-1]}), flush=True)
