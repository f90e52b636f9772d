"""Which card to play."""

from collections.abc import Iterable, Mapping
from typing import Any

from arena.spades.decisions.kind import Kind, Move, Request, choices_of
from arena.spades.deck import CODES, SUIT_NAMES, SUITS, among, read_card
from arena.spades.errors import IllegalMove
from arena.spades.rules import Rules

_FOLLOWS, _LEADS, _ONLY_SPADES = "follows suit", "leads", "leads when it holds only spades"


class Play(Kind):
    tag, flag = "play", "trick"
    flag_help = "Stop at this trick of the hand."
    codes = CODES
    stage, is_numbered = 9, True
    steps = {
        _FOLLOWS: (
            "Choose from `legal`, not from `hand`: it holds just the cards that may be played."
        ),
        _LEADS: "Choose from `legal`. On a lead, `trick.cards` is empty.",
        _ONLY_SPADES: "Choose from `legal`. With only spades in hand, one is led, broken or not.",
    }

    def most(self, rules: Rules) -> int:
        return rules.layout.cards_each

    def number(self, request: Request) -> int:
        return len(request["tricks"]) + 1

    def made_in(self, hand: Mapping[str, Any], request: Request) -> Move | None:
        turn = len(request["tricks"]) * len(request["bids"]) + len(request["trick"]["cards"])
        return next(iter(hand["plays"][turn:]), None)

    def heading(self, request: Request) -> str:
        return f"Trick {self.number(request)}"

    def deed(self, request: Request, move: Move, gained: Iterable[str] | None) -> str:
        return f"{'plays' if request['trick']['cards'] else 'leads'} {move}"

    def why_not(self, request: Request, move: object, holder: str = "it holds") -> str:
        hand, legal, table = request["hand"], request["legal"], request["trick"]["cards"]
        if not (isinstance(move, str) and move in CODES):
            meant = read_card(move) if isinstance(move, str) else None
            spelling = f'that card is spelt "{meant}"' if meant else 'a card is text, such as "TH"'
            return f"{spelling}: rank then suit, in capitals. It may play {choices_of(request)}"
        if move not in hand:
            return f"{holder} no such card, only {' '.join(hand)}"
        if table:
            return f"{SUIT_NAMES[table[0][1]]} were led and {holder} {' '.join(legal)}"
        return f"no spade has been played yet and {holder} other suits: {' '.join(legal)}"

    def step(self, request: Request) -> str:
        if request["trick"]["cards"]:
            return _FOLLOWS
        is_forced = not request["spades_broken"] and all(c[1] == "S" for c in request["hand"])
        return _ONLY_SPADES if is_forced else _LEADS

    def prompt(self, request: Request) -> str:
        legal = request["legal"]
        if len(legal) == 1:
            return f"Your card (Enter plays {legal[0]})?"
        is_free = len(legal) == len(set(request["hand"]))
        return f"Your card ({'any' if is_free else ' '.join(reversed(legal))})?"

    def read(self, request: Request, typed: str) -> Move:
        return read_a_card(self, request, typed, "play")


def read_a_card(kind: Kind, request: Request, typed: str, verb: str) -> Move:
    legal: list[str] = request["legal"]
    if not typed and len(legal) == 1:
        return legal[0]
    if card := read_card(typed):
        if (card := among(card, request["hand"])) in legal:
            return card
        raise IllegalMove(f"You can't {verb} {card}: {kind.why_not(request, card, 'you hold')}.")
    of_that_rank = [among(card, legal) for suit in SUITS if (card := read_card(typed + suit))]
    playable = [card for card in of_that_rank if card in legal]
    if len(playable) == 1:
        return playable[0]
    if playable:
        raise IllegalMove(f"Add the suit: you could {verb} {' '.join(playable)}.")
    if of_that_rank:
        raise IllegalMove(f"You have no {typed.upper()} that you may {verb}.")
    raise IllegalMove("Type a rank and a suit, such as qs or 10h.")
