"""A `deals` file: the first hand of each duplicate set, one JSON line each."""

import os
from collections import Counter
from itertools import islice
from pathlib import Path

from arena.errors import InputError
from arena.spades.dealing import Deal
from arena.spades.deck import CARDS, CODES, among, read_card
from arena.spades.layout import Layout
from arena.text import shorten
from arena.userfiles.documents import MAX_JSON_LINE_CHARACTERS, read_json_lines
from arena.userfiles.encoding import read_lines
from arena.userfiles.section import Section

# The deals are all held in memory, and kept with the results.
MAX_DEALS = 50_000


def read_deals(path: Path, layout: Layout) -> tuple[Deal, ...]:
    # Checking a deal costs far more than reading its line, so the lines are counted first.
    if os.path.isfile(path):  # a pipe can be read only once
        texts = islice(read_lines(path, MAX_JSON_LINE_CHARACTERS), MAX_DEALS + 1)
        _check_count(path, sum(1 for _ in texts))
    lines = islice(read_json_lines(path), MAX_DEALS + 1)
    deals = tuple(_deal(Section(values, where), layout) for where, values in lines)
    _check_count(path, len(deals))
    return deals


def _check_count(path: Path, deals: int) -> None:
    if deals > MAX_DEALS:
        raise InputError(f"{path} has over {MAX_DEALS:,} deals, which is the limit.")
    if not deals:
        raise InputError(f"{path} holds no deals.")


def _deal(line: Section, layout: Layout) -> Deal:
    if "dealer" not in line:
        line.wrong("dealer", f"a seat from 0 to {layout.players - 1}")
    dealer = line.integer("dealer", 0, 0, layout.players - 1)
    if layout.drawn:
        if "stock" not in line:
            line.refuse("two players draw their cards, so give `stock`: all 52, the top one first.")
        codes = _codes(line, "stock", line.values["stock"], layout)
    else:
        codes = _dealt(line, layout)
    extra, lacking = Counter(codes) - Counter(layout.deck), Counter(layout.deck) - Counter(codes)
    if extra or lacking:
        problems = [
            f"{what} {shorten(' '.join(CARDS[code] for code in sorted(cards)), 60)}"
            for what, cards in (("too many of", extra), ("too few of", lacking))
            if cards
        ]
        line.refuse(f"this doesn't fit the {layout.players}-player deck: {', '.join(problems)}.")
    return Deal(dealer, bytes(codes))


def _dealt(line: Section, layout: Layout) -> list[int]:
    hands = line.values.get("deal")
    if not isinstance(hands, list):
        line.wrong("deal", "a list of hands, by seat")
    if len(hands) != layout.players:
        line.refuse(f"`deal` has {len(hands)} hands, but there are {layout.players} players.")
    codes = []
    for seat, hand in enumerate(hands):
        cards = sorted(_codes(line, "deal", hand, layout))
        if len(cards) != layout.cards_each:
            line.refuse(f"seat {seat} has {len(cards)} cards, but each gets {layout.cards_each}.")
        codes += cards
    return codes


def _codes(line: Section, key: str, cards: object, layout: Layout) -> list[int]:
    names = cards.split() if isinstance(cards, str) else cards
    if not isinstance(names, list):
        line.wrong(key, 'made of lists of cards, such as ["AS", "TH"]')
    codes = []
    for name in names:
        if not (card := read_card(name) if isinstance(name, str) else None):
            shown = shorten(name, 20) if isinstance(name, str) else type(name).__name__
            line.refuse(f'`{shown}` is not a card. A card is rank then suit, such as "TH".')
        codes.append(CODES[among(card, layout.order)])
    return codes
