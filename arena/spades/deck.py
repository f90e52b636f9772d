"""Cards. A card is its two-letter name; its code, 0 to 51, is its place in sorted order."""

RANKS = "23456789TJQKA"
SUITS = "CDHS"
SUIT_NAMES = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}
SUIT_SYMBOLS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}

CARDS = tuple(rank + suit for suit in SUITS for rank in RANKS)
CODES = {card: code for code, card in enumerate(CARDS)}

_FROM_SYMBOLS = str.maketrans("♣♦♥♠♧♢♡♤", SUITS * 2, " \ufe0f")


def _strength(card: str, led: str) -> int:
    rank = RANKS.index(card[0]) + 1
    return 100 + rank if card[1] == "S" else rank if card[1] == led else 0


# By the suit led, then the card. The strongest card wins a trick.
STRENGTHS = {led: {card: _strength(card, led) for card in CARDS} for led in SUITS}


def read_card(text: str) -> str | None:
    """The card that a person means by `qs`, `10h`, `♠Q` and the like."""
    spelling = text.strip().upper().translate(_FROM_SYMBOLS).replace("10", "T")
    return next((card for card in (spelling, spelling[::-1]) if card in CODES), None)
