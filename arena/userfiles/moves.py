"""Reading a move as a person types it."""

from arena.spades.decisions import BID, BLIND, DRAW, PASS, Kind, Move, Request, kind_of
from arena.spades.decisions.bid import is_limited, spans
from arena.spades.deck import SUITS, among, read_card
from arena.spades.errors import IllegalMove

_WORDS: dict[Kind, dict[str, tuple[str, ...]]] = {
    BLIND: {"look": ("look", "l"), "blind_nil": ("blind", "b", "blind nil", "blind_nil", "nil")},
    DRAW: {"keep": ("keep", "k", "yes", "y"), "discard": ("discard", "d", "no", "n")},
}


def read_move(request: Request, typed: str) -> Move:
    """Return the legal move that `typed`, in small letters, means.

    Raises IllegalMove, with a message that tells the person what they could type."""
    kind = kind_of(request)
    if kind in _WORDS:
        return _read_word(_WORDS[kind], typed)
    if not typed and len(request["legal"]) == 1:
        only: Move = request["legal"][0]
        return only
    if kind is BID:
        return _read_bid(request, typed)
    return _read_card(request, typed, "pass" if kind is PASS else "play")


def _read_word(spellings: dict[str, tuple[str, ...]], typed: str) -> Move:
    for move, words in spellings.items():
        if typed in words:
            return move
    first, second = (words[0] for words in spellings.values())
    raise IllegalMove(f"Type {first} or {second}, or just {first[0]} or {second[0]}.")


def _read_bid(request: Request, typed: str) -> Move:
    legal = request["legal"]
    bids: dict[str, int] = {"nil": 0, "n": 0} | {str(bid): bid for bid in legal}
    if bids.get(typed) in legal:
        return bids[typed]
    if is_limited(request):
        raise IllegalMove(f"The house rules allow you only {spans(legal, 'nil')}.")
    raise IllegalMove(f"A bid is nil, or a number of tricks from 1 to {legal[-1]}.")


def _read_card(request: Request, typed: str, verb: str) -> Move:
    legal: list[str] = request["legal"]
    if spelt := read_card(typed):
        card = among(spelt, request["hand"])
        if card in legal:
            return card
        why = kind_of(request).why_not(request, card, "you hold")
        raise IllegalMove(f"You can't {verb} {card}: {why}.")
    in_each_suit = filter(None, (read_card(typed + suit) for suit in SUITS))
    of_that_rank = [among(card, legal) for card in in_each_suit]
    playable = [card for card in of_that_rank if card in legal]
    if len(playable) == 1:
        return playable[0]
    if playable:
        raise IllegalMove(f"Add the suit: you could {verb} {' '.join(playable)}.")
    if of_that_rank:
        raise IllegalMove(f"You have no {typed.upper()} that you may {verb}.")
    raise IllegalMove("Type a rank and a suit, such as qs or 10h.")
