"""Conversion of the Python kit's request to the dict that the protocol sends.

A bot that began as the kit can then pass its requests straight to the library.
"""

from dataclasses import asdict, is_dataclass
from typing import Any

from arena.spades.bidding import passes
from arena.spades.decisions import BID, BLIND, DRAW, PASS, PLAY, Kind
from arena.spades.rules import Rules

_ALWAYS = ("seat", "dealer", "hand_number", "blind", "scores", "bags", "legal")


def plain_request(request: Any) -> Any:
    """Return the dict for a kit's request. Anything else is returned as it is."""
    if type(request) is dict or not (is_dataclass(request) and hasattr(request, "rules")):
        return request
    given: Any = request
    rules, kind = Rules.of(given.rules), _kind_of(given)
    plain = {"type": kind.tag} | {key: getattr(given, key) for key in _ALWAYS}
    plain |= {"card": given.card} if kind is DRAW else {"bids": given.bids}
    if kind is not BLIND:
        plain["hand"] = given.hand
        if rules.layout.drawn:
            plain["discards"] = given.discards
    if kind in (PASS, PLAY):
        leader = (given.dealer + 1) % rules.players
        if sizes := dict(passes(rules, leader, given.bids, given.blind)):
            plain |= {"passers": list(sizes), "passed": given.passed, "received": given.received}
    if kind is PLAY:
        plain |= {"taken": given.taken, "spades_broken": given.spades_broken}
        plain["tricks"] = list(map(asdict, given.tricks))
        plain["trick"] = {"leader": given.trick.leader, "cards": given.trick.cards}
    return plain


def _kind_of(request: Any) -> Kind:
    if getattr(request, "passing", False):
        return PASS
    first = next(iter(request.legal), None)
    return next((kind for kind in (BID, BLIND, DRAW) if first in kind.codes), PLAY)
