"""A wrapper that makes a function into a program that speaks the protocol.

This runs in a bot's own Python, beside its own modules, so it imports only the rules.
"""

import json
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from typing import Any

from arena.spades.decisions import KINDS
from arena.spades.errors import WrongValue
from arena.spades.rules import OPTIONS, Rules, native


def run_bot(choose: Callable[[dict[str, Any], Rules], Any]) -> None:
    """Answer each request on standard input with `choose(request, rules)`, until the input ends.
    What the function prints goes to the bot's log."""
    if not callable(choose):
        raise WrongValue("choose", choose, "a function of (request, rules)")
    rules, replies = Rules(), sys.stdout
    with redirect_stdout(sys.stderr):
        for line in sys.stdin:
            message = json.loads(line)
            if message["type"] == "game_start":
                # The protocol lets a later referee add fields.
                given = message["rules"]
                rules = Rules.of({key: value for key, value in given.items() if key in OPTIONS})
            elif "legal" in message:
                reply = {"id": message["id"], "move": message["legal"][0]}
                if message["type"] in KINDS:
                    reply["move"] = choose(message, rules)
                replies.write(json.dumps(reply, default=_plain) + "\n")
                replies.flush()


def _plain(value: Any) -> object:
    """Return a numpy number as Python's own, or else a repr, for the referee to refuse."""
    return repr(value) if (own := native(value)) is value else own
