from tests.support import BOTS, ROOT

# With the kind of decision that each spoils.
FAULTS = {"overbids": "bids", "never_covers": "covering a nil", "leads_at_random": "leads"}


def planted(fault):
    sample = ROOT / "sample_bots" / "counter" / "bot.py"
    return {"name": fault, "path": str(BOTS / "planted.py"), "args": [str(sample), fault]}
