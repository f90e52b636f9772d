"""The ledger: who is in a contest, what they have uploaded, and what the organiser has done.

It is kept in RESULTS.site, apart from the results, which people share.
"""

from arena.contest.ledger.ledger import Ledger

__all__ = ["Ledger"]
