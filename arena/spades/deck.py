"""The cards, their codes and their ranking.

A card is its two-letter name, and the second letter is the suit that it counts as. Codes are stored
on disk: 0 to 51 are the plain cards in sorted order, and the cards that house rules add come after.
"""

import re
from collections.abc import Container

RANKS = "23456789TJQKA"
SUITS = "CDHS"
SUIT_NAMES = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}
SUIT_SYMBOLS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}

PLAIN_CARDS = tuple(rank + suit for suit in SUITS for rank in RANKS)
PROMOTED_2D, LITTLE_JOKER, BIG_JOKER = "DS", "LS", "BS"
CARDS = (*PLAIN_CARDS, PROMOTED_2D, LITTLE_JOKER, BIG_JOKER)
CODES = {card: code for code, card in enumerate(CARDS)}

SUIT_NUMBERS = {card: SUITS.index(card[1]) for card in CARDS}
SPADES = SUITS.index("S")

_FROM_SYMBOLS = str.maketrans("♣♦♥♠♧♢♡♤", SUITS * 2, " \ufe0f")
_JOKERS = {BIG_JOKER: "BJ|(BIG|HIGH)(JOKER)?", LITTLE_JOKER: "LJ|(LITTLE|SMALL|LOW)(JOKER)?"}


def ranked_cards(jokers: bool = False, deuces: str | None = None) -> tuple[str, ...]:
    """Return the deck's 52 cards, by suit and then by rising strength."""
    above_ace = {None: [], "spades": ["2S"], "both": ["2S", PROMOTED_2D]}[deuces]
    moved = {"2S"} if deuces == "spades" else {"2S", "2D"} if deuces else set()
    if jokers:
        above_ace += [LITTLE_JOKER, BIG_JOKER]
        moved |= {"2C", "2H" if deuces == "both" else "2D"}
    return (*(card for card in PLAIN_CARDS if card not in moved), *above_ace)


def beating_among(cards: tuple[str, ...]) -> dict[str, frozenset[str]]:
    """Map each card to the cards that would beat it. Of two identical cards, the later wins."""
    spades = {card for card in cards if card[1] == "S"}
    return {
        best: frozenset(card for card in cards[place:] if card[1] == best[1])
        | (spades if best[1] != "S" else set())
        for place, best in enumerate(cards)
    }


def read_card(text: str) -> str | None:
    """Return the card that a person means by `qs`, `10h`, `♠Q`, `big joker` and so on, or None."""
    spelling = text.strip().upper().translate(_FROM_SYMBOLS).replace("10", "T")
    jokers = (card for card, names in _JOKERS.items() if re.fullmatch(names, spelling))
    return next((card for card in (spelling, spelling[::-1], *jokers) if card in CODES), None)


def among(card: str, cards: Container[str]) -> str:
    """Return the name that a card has among `cards`, since people call a promoted 2D just 2D."""
    is_promoted = card == "2D" and PROMOTED_2D in cards
    return PROMOTED_2D if is_promoted else card
