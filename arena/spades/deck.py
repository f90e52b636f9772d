"""Cards. A card is its two-letter name; its code, 0 to 51, is its place in sorted order."""

from collections.abc import Sequence

RANKS = "23456789TJQKA"
SUITS = "CDHS"
SUIT_NAMES = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}
SUIT_SYMBOLS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}

CARDS = tuple(rank + suit for suit in SUITS for rank in RANKS)
CODES = {card: code for code, card in enumerate(CARDS)}

_FROM_SYMBOLS = str.maketrans("♣♦♥♠♧♢♡♤", SUITS * 2, " \ufe0f")


SUIT_NUMBERS = {card: SUITS.index(card[1]) for card in CARDS}
SPADES = SUITS.index("S")


def _beats(card: str, best: str) -> bool:
    """Of two identical cards, the later wins."""
    return CODES[card] >= CODES[best] if card[1] == best[1] else card[1] == "S"


# The cards that would take a trick from each.
BEATING = {best: frozenset(card for card in CARDS if _beats(card, best)) for best in CARDS}


def winning_turn(trick: Sequence[str]) -> int:
    """Counted from the leader's card."""
    best = 0
    for turn, card in enumerate(trick):
        if card in BEATING[trick[best]]:
            best = turn
    return best


def read_card(text: str) -> str | None:
    """The card that a person means by `qs`, `10h`, `♠Q` and the like."""
    spelling = text.strip().upper().translate(_FROM_SYMBOLS).replace("10", "T")
    return next((card for card in (spelling, spelling[::-1]) if card in CODES), None)
