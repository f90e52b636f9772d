"""What a person is asked, and the move that they mean by what they type."""

import re

from arena.spades.decisions import broken_rule
from arena.spades.deck import RANKS, SUITS, read_card
from arena.views.terminal.style import card_text, cards_text
from protocol.messages import Bid, Blind, Draw, Move, Play, Request

_CARD = re.compile(rf"\b[{RANKS}][{SUITS}]\b")
_DRAW_WORDS = {
    **dict.fromkeys(("keep", "k", "yes", "y"), "keep"),
    **dict.fromkeys(("discard", "d", "no", "n"), "discard"),
}
_BLIND_WORDS = {
    **dict.fromkeys(("look", "l"), "look"),
    **dict.fromkeys(("blind", "b", "blind nil", "blind_nil", "nil"), "blind_nil"),
}


class NotAMove(Exception):
    """Says why, to the person, who is then asked again."""


def prompt_for(request: Request) -> str:
    match request:
        case Draw():
            return "Keep it, or discard it and take the next unseen? (keep/discard) "
        case Blind():
            return "Look at your cards, or bid blind nil? (look/blind) "
        case Bid():
            return f"Your bid (nil, or 1 to {request.legal[-1]})? "
    if len(request.legal) == 1:
        return f"Your card (Enter plays {card_text(request.legal[0])})? "
    if len(request.legal) == len(set(request.hand)):
        return "Your card (any)? "
    return f"Your card ({cards_text(reversed(request.legal))})? "


def read_move(request: Request, typed: str) -> Move:
    word = " ".join(typed.lower().split())
    match request:
        case Draw():
            return _choice(word, _DRAW_WORDS, "Type keep or discard, or just k or d.")
        case Blind():
            return _choice(word, _BLIND_WORDS, "Type look or blind, or just l or b.")
        case Bid():
            bids = {"nil": 0, "n": 0} | {str(bid): bid for bid in request.legal}
            if word in bids:
                return bids[word]
            raise NotAMove(f"A bid is nil, or a number of tricks from 1 to {request.legal[-1]}.")
    return _card(request, word)


def _choice(word: str, meanings: dict[str, str], advice: str) -> str:
    if word not in meanings:
        raise NotAMove(advice)
    return meanings[word]


def _card(request: Play, word: str) -> str:
    if not word and len(request.legal) == 1:
        return request.legal[0]
    if card := read_card(word):
        if card in request.legal:
            return card
        reason = f"You can't play {card}: {broken_rule(request, card, 'you hold')}."
        raise NotAMove(_CARD.sub(lambda found: card_text(found[0]), reason))
    of_that_rank = [card for suit in SUITS if (card := read_card(word + suit))]
    playable = [card for card in of_that_rank if card in request.legal]
    if len(playable) == 1:
        return playable[0]
    if playable:
        raise NotAMove(f"Add the suit: you could play {cards_text(playable)}.")
    if of_that_rank:
        raise NotAMove(f"You have no {word.upper()} that you may play.")
    raise NotAMove("Type a rank and a suit, such as qs or 10h. `help` says more.")
