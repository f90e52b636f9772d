"""Decisions and wrong moves in a card player's words, for bot authors and for people at play."""

import json

from arena.spades.deck import CODES, SUIT_NAMES, read_card
from arena.text import listing, shorten
from protocol.messages import Bid, Blind, Draw, Hello, Play, Request


def trick_number(request: Request) -> int | None:
    return len(request.tricks) + 1 if isinstance(request, Play) else None


def moment(request: Request | Hello) -> str:
    """When a decision is made, such as "in hand 3, trick 5"."""
    match request:
        case Hello():
            return "at `hello`"
        case Draw():
            return f"in hand {request.hand_number}, draw {len(request.hand) + 1}"
        case Blind():
            return f"in hand {request.hand_number}, at the blind choice"
        case Bid():
            return f"in hand {request.hand_number}, at its bid"
        case Play():
            return f"in hand {request.hand_number}, trick {trick_number(request)}"


def why_illegal(request: Request | Hello, move: object) -> str:
    """What was done and why it is wrong, to follow the name of whoever did it."""
    if isinstance(request, Play) and isinstance(move, str) and move in CODES:
        return f"played {move} {moment(request)}, but {broken_rule(request, move)}"
    said = f"answered {shorten(json.dumps(move, ensure_ascii=False), 60)} {moment(request)}"
    if isinstance(request, Bid):
        quotes = ", not in quotes" if isinstance(move, str) else ""
        return f"{said}, but a bid is a whole number from 0 to {request.legal[-1]}{quotes}"
    choices = listing(map(json.dumps, request.legal), "or")
    if isinstance(request, Play):
        meant = read_card(move) if isinstance(move, str) else None
        spelling = f'that card is spelt "{meant}"' if meant else 'a card is text, such as "TH"'
        return f"{said}, but {spelling}: rank then suit, in capitals. It may play {choices}"
    return f"{said}, but the move must be {choices}"


def broken_rule(request: Play, card: str, holder: str = "it holds") -> str:
    """Why a card that is not in `legal` may not be played."""
    if card not in request.hand:
        return f"{holder} no such card, only {' '.join(request.hand)}"
    legal = " ".join(request.legal)
    if request.trick.cards:
        return f"{SUIT_NAMES[request.trick.cards[0][1]]} were led and {holder} {legal}"
    return f"no spade has been played yet and {holder} other suits: {legal}"
