"""Several cards, as people type them or as other programs print them."""

import re

from arena.errors import InputError
from arena.spades.deck import SUITS, read_card
from arena.text import shorten

_SUIT = "[CDHS♣♦♥♠♧♢♡♤]"
_RANK = "(?:10|[2-9TJQKA])"
_SUIT_FIRST = re.compile(f"({_SUIT})?:?({_RANK}*|-)")
_SUIT_LAST = re.compile(f"({_RANK}+)({_SUIT})")
# Bridge's notation, with spades first.
_DOTTED = re.compile(r"\.".join([f"({_RANK}*)-?"] * len(SUITS)))


def read_cards(text: str) -> list[str]:
    """Return the cards in a text such as `10h A♠`, `♠ A K ♥ 10 4`, `AKs T4h` or `AK.T4..`.

    Raises InputError at a word that is not a card.
    """
    cards: list[str] = []
    suit = None
    text = re.sub(r"(?i)[\ufe0e\ufe0f]|[ _-](?=joker)", "", text)
    for word in re.findall(r"""[^\s,\[\]"']+""", text):
        spelling = word.upper()
        if card := read_card(spelling):
            cards.append(card)
        elif found := _DOTTED.fullmatch(spelling):
            for ranks, letter in zip(found.groups(), reversed(SUITS), strict=True):
                cards += _of_suit(ranks, letter)
        elif re.fullmatch(f"(?:{_RANK}+{_SUIT})+", spelling):
            for ranks, letter in _SUIT_LAST.findall(spelling):
                cards += _of_suit(ranks, letter)
            suit = None
        elif (found := _SUIT_FIRST.fullmatch(spelling)) and (suit := found[1] or suit):
            cards += _of_suit(found[2], suit)
        else:
            raise InputError(
                f"`{shorten(word, 20)}` is not a card. Give a rank and a suit, such as 10h or A♠."
            )
    return cards


def _of_suit(ranks: str, suit: str) -> list[str]:
    return [card for rank in re.findall(_RANK, ranks) if (card := read_card(rank + suit))]
