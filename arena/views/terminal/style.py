"""Cards and colour on a terminal. Views always style their text, and `show` undoes what the
output can't take. Text from a bot or a user must have passed `printable` already."""

import os
import re
import sys
from collections.abc import Iterable

import click

from arena.spades.deck import CODES, SUIT_SYMBOLS, SUITS
from arena.text import printable
from arena.views.cards import AS_LETTERS, HOUSE_RULE_CARDS


def can_show(symbols: str) -> bool:
    return symbols.encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding) == symbols


def show(text: str, newline: bool = True) -> None:
    if not can_show(SUIT_SYMBOLS["S"]):
        text = text.translate(AS_LETTERS)
    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    end = "\n" if newline else ""
    sys.stdout.write((text if colour else click.unstyle(text)) + end)
    sys.stdout.flush()


def bold(text: str) -> str:
    return click.style(text, bold=True)


def faint(text: str) -> str:
    return click.style(text, dim=True)


def visible_width(text: str) -> int:
    return len(click.unstyle(text))


def padded(text: str, width: int) -> str:
    return text + " " * (width - visible_width(text))


def quoted(text: str, indent: str = "    ") -> str:
    """Indent a bot's own lines, so that they can't pass for ours."""
    return "\n".join(indent + line for line in printable(text).rstrip("\n").split("\n"))


def _in_suit_colour(text: str, suit: str) -> str:
    return click.style(text, fg="red") if suit in "DH" else text


def _rank(card: str) -> str:
    return HOUSE_RULE_CARDS.get(card) or card[0].replace("T", "10")


def card_text(card: str) -> str:
    if card in HOUSE_RULE_CARDS:
        return HOUSE_RULE_CARDS[card]
    return _in_suit_colour(_rank(card) + SUIT_SYMBOLS[card[1]], card[1])


def cards_text(cards: Iterable[str]) -> str:
    return " ".join(map(card_text, cards))


def with_cards_drawn(text: str) -> str:
    """Draw each card in a text of our own, in which cards are spelt as in the protocol."""
    return re.sub(
        r"\b\w\w\b", lambda word: card_text(word[0]) if word[0] in CODES else word[0], text
    )


def holding_text(cards: list[str]) -> str:
    """Write a sorted hand as players lay it out: spades first, and high cards first."""
    suits = []
    for suit in reversed(SUITS):
        ranks = " ".join(_rank(card) for card in reversed(cards) if card[1] == suit)
        suits.append(_in_suit_colour(f"{SUIT_SYMBOLS[suit]} {ranks or '-'}", suit))
    return "  ".join(suits)
