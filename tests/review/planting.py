import sys

from tests.support import BOTS, ROOT

# With the kind of decision that each spoils.
FAULTS = {"overbids": "bids", "never_covers": "covering a nil", "leads_at_random": "leads"}


COUNTER = (sys.executable, ROOT / "sample_bots" / "counter" / "bot.py")


def planted(fault, command=COUNTER):
    return {"name": fault, "path": str(BOTS / "planted.py"), "args": [fault, *map(str, command)]}
