import importlib
import json
import sys

print(*(f"{n}=={importlib.import_module(n).VERSION}" for n in []), file=sys.stderr)
for line in sys.stdin:
    if "legal" in (message := json.loads(line)):
        if message["type"] != "hello":
            try:
                importlib.import_module("later")
            except ImportError:
                sys.exit("it lacks its package")
        print(json.dumps({"id": message["id"], "move": message["legal"][-1]}), flush=True)
