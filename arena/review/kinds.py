"""What sort of decision it was, in the words that players use."""

from arena.spades.decisions import BID, BLIND, PLAY, Move, Request, kind_of
from arena.spades.deck import RANKS


def kind_for(request: Request, move: Move, better: Move) -> str:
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
    is_too_low = _rank(move) < min(_rank(better), RANKS.index("6"))
    if bids[partner] == taken[partner] == 0 and (table or is_too_low):
        return "covering a nil"
    if not table:
        return "leads"
    if str(move)[1] == table[0][1]:
        return "following"
    return "trumping" if any(str(card)[1] == "S" for card in both) else "discarding"


def _rank(card: Move) -> int:
    return RANKS.index(str(card)[0])
