"""The words that people read for each kind of decision. Cards are spelt as in the protocol."""

from collections.abc import Iterable

from arena.spades.decisions import BID, BLIND, DRAW, PASS, PLAY, Move, Request, kind_of
from arena.spades.decisions.bid import spans


def prompt_for(request: Request) -> str:
    """Return the question that a person is asked."""
    kind, legal = kind_of(request), request["legal"]
    if kind is BLIND:
        return "Look at your cards, or bid blind nil? (look/blind)"
    if kind is DRAW:
        return "Keep it, or discard it and take the next unseen? (keep/discard)"
    if kind is BID:
        return f"Your bid ({spans(legal, 'nil')})?"
    if kind is PASS:
        return f"Card {kind.number(request)} of {request['count']} to pass to your partner?"
    if len(legal) == 1:
        return f"Your card (Enter plays {legal[0]})?"
    is_free = len(legal) == len(set(request["hand"]))
    return f"Your card ({'any' if is_free else ' '.join(reversed(legal))})?"


def heading_for(request: Request) -> str:
    """Name the part of the hand that a decision is in."""
    kind = kind_of(request)
    if kind is PLAY:
        return f"Trick {kind.number(request)}"
    if _is_before_a_draw(request):
        return "Before the draw"
    return "The bids" if kind in (BID, BLIND) else f"The {kind.tag}"


def row_for(request: Request) -> str:
    """Name the row of a transcript that a decision goes in. A row has a cell for each seat."""
    kind = kind_of(request)
    if kind.unit:
        return f"{kind.unit} {kind.number(request)}"
    return "blind" if _is_before_a_draw(request) else "bid"


def deed_text(request: Request, move: Move, gained: Iterable[str] | None) -> str:
    """Say what the seat does, as in "leads 9H".

    `gained` are the cards that the move gets it, or None for a reader who can't see its hand."""
    kind = kind_of(request)
    if kind is BID:
        return f"bids {move or 'nil'}"
    if move == "blind_nil":
        return "bids blind nil"
    if kind is BLIND:
        return "does not bid blind" if _is_before_a_draw(request) else "looks at the hand"
    if kind is PASS:
        return f"passes {'a card' if gained is None else move}"
    if kind is PLAY:
        return f"{'plays' if request['trick']['cards'] else 'leads'} {move}"
    if gained is None:
        return "draws"
    card = request["card"]
    return f"keeps {card}" if move == "keep" else f"discards {card} and takes {''.join(gained)}"


def _is_before_a_draw(request: Request) -> bool:
    return kind_of(request) is BLIND and len(request["bids"]) == 2
