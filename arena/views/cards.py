"""How people see the cards that house rules add, and the suits where no symbol can be shown."""

import re

from arena.spades.deck import BIG_JOKER, LITTLE_JOKER, PROMOTED_2D, SUIT_SYMBOLS

HOUSE_RULE_CARDS = {BIG_JOKER: "BJ", LITTLE_JOKER: "LJ", PROMOTED_2D: "2♦(♠)"}
AS_LETTERS = str.maketrans({symbol: suit for suit, symbol in SUIT_SYMBOLS.items()})


def with_house_cards(words: str) -> str:
    """Return our own words with the cards of house rules spelt as people see them, in letters."""
    return re.sub(
        r"\b\wS\b", lambda card: HOUSE_RULE_CARDS.get(card[0], card[0]).translate(AS_LETTERS), words
    )
