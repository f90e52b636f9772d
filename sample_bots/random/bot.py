"""Picks any legal move, each as likely as the next: the floor that every bot should beat."""

import json
import sys


def main() -> None:
    for line in sys.stdin:
        message = json.loads(line)
        if "legal" in message:
            legal = message["legal"]
            # The seed is a fresh random number, so it is the only die needed. `hello` has none.
            move = legal[message.get("seed", 0) % len(legal)]
            sys.stdout.write(json.dumps({"id": message["id"], "move": move}) + "\n")
            sys.stdout.flush()


if __name__ == "__main__":
    main()
