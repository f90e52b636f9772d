"""What sort of decision it was, in the words that players use."""

from arena.spades.decisions import BID, BLIND, PLAY, Move, Request, kind_of
from arena.spades.rules import Rules

_SIX = -8


def kind_for(request: Request, move: Move, better: Move, rules: Rules) -> str:
    """A nil or a trump names the decision if either move is one."""
    kind, both = kind_of(request), (move, better)
    if kind is BLIND or (kind is BID and 0 in both):
        return "nil bids"
    if kind is not PLAY:
        return kind.plural
    seat, bids, taken = request["seat"], request["bids"], request["taken"]
    partner = (seat + len(request["scores"])) % len(bids)
    if bids[seat] == taken[seat] == 0:
        return "playing a nil"
    table = request["trick"]["cards"]
    # A lead fails to cover by being very low. One that is wrong in another way is just a lead.
    is_too_low = _rank(move, rules) < min(_rank(better, rules), _SIX)
    if bids[partner] == taken[partner] == 0 and (table or is_too_low):
        return "covering a nil"
    if not table:
        return "leads"
    if str(move)[1] == table[0][1]:
        return "following"
    return "trumping" if any(str(card)[1] == "S" for card in both) else "discarding"


def _rank(card: Move, rules: Rules) -> int:
    """From 0 at the ace."""
    return rules.layout.order[str(card)] - rules.layout.order[f"A{str(card)[1]}"]
