"""A position as it was given, in flags or in a file. Most of it may be left out."""

import re
from dataclasses import dataclass
from typing import Any

from arena.errors import InputError
from arena.spades.deck import among
from arena.spades.rules import MAX_POINTS, Rules
from arena.userfiles.cards import read_cards
from arena.userfiles.section import Section, as_number
from protocol.limits import MAX_SEED

KEYS = (
    "name", "hand", "bids", "trick", "tricks", "taken", "score", "bags", "seat", "dealer",
    "hand_number", "spades_broken", "card", "discards", "passed", "received",
    "seed", "expect", "avoid",
)  # fmt: skip
_UNKNOWN = ("?", "-", "_", "x", "none", "null")


@dataclass
class Position:
    """A position as it was given.

    `bids` are by seat. `tricks` are the latest finished tricks, each with the leader's card first.
    """

    where: str
    name: str
    rules: Rules
    seat: int
    dealer: int | None
    hand: list[str]
    bids: list[int | None]
    blind: list[int]
    trick: list[str]
    tricks: list[list[str]]
    taken: list[int] | None
    scores: list[int] | None
    bags: list[int] | None
    hand_number: int
    spades_broken: bool | None
    card: list[str]
    discards: list[str]
    passed: list[str]
    received: list[str]
    seed: int
    expect: list[str]
    avoid: list[str]


def read_position(given: Section, rules: Rules) -> Position:
    layout = rules.layout
    last = layout.players - 1
    seat = given.integer("seat", 0, 0, last)
    bids, blind = _bids(given, rules, seat)
    position = Position(
        where=given.where,
        name=given.text("name") or "",
        rules=rules,
        seat=seat,
        dealer=given.integer("dealer", 0, 0, last) if "dealer" in given else None,
        hand=_cards(given, "hand"),
        bids=bids,
        blind=blind,
        trick=_cards(given, "trick"),
        tricks=_tricks(given, layout.players),
        taken=_numbers(given, "taken", layout.players, "seat", 0),
        scores=_numbers(given, "score", layout.teams, "team", -MAX_POINTS),
        bags=_numbers(given, "bags", layout.teams, "team", 0),
        hand_number=given.integer("hand_number", 1, 1, rules.max_hands),
        spades_broken=given.flag("spades_broken") if "spades_broken" in given else None,
        card=_cards(given, "card"),
        discards=_cards(given, "discards"),
        passed=_cards(given, "passed"),
        received=_cards(given, "received"),
        seed=given.integer("seed", 1, 0, MAX_SEED),
        expect=[word for word in _words(given, "expect") if word.lower() != "or"],
        avoid=[word for word in _words(given, "avoid") if word.lower() != "or"],
    )
    piles = [position.hand, position.trick, position.card, position.discards, position.passed]
    for cards in (*piles, position.received, *position.tricks):
        cards[:] = [among(card, layout.order) for card in cards]
    return position


def _as_text(value: Any, between: str = " ") -> str:
    return between.join(map(_as_text, value)) if isinstance(value, list | tuple) else str(value)


def _words(given: Section, key: str) -> list[str]:
    text = _as_text(given.values[key]).replace("−", "-") if key in given else ""
    return re.findall(r"[^\s,;:/\[\]]+", re.sub(r"(?i)blind[ _-]nil", "blind", text))


def _cards(given: Section, key: str, text: str | None = None) -> list[str]:
    try:
        return read_cards(text or _as_text(given.values[key])) if key in given else []
    except InputError as error:
        given.refuse(f"in `{key}`, {error}")


def _tricks(given: Section, players: int) -> list[list[str]]:
    tricks: list[list[str]] = []
    value = given.values.get("tricks") or ""
    is_flat = isinstance(value, list) and all(len(str(item)) <= 3 for item in value)
    for text in re.split(r"[;/|\n]", _as_text(value, " " if is_flat else ";")):
        cards = _cards(given, "tricks", text) if text.strip() else []
        if len(cards) % players:
            given.refuse(
                f"a finished trick has {players} cards, but {' '.join(cards)} is {len(cards)}. "
                "The one on the table is `trick`."
            )
        tricks += [cards[start : start + players] for start in range(0, len(cards), players)]
    return tricks


def _numbers(given: Section, key: str, size: int, owner: str, low: int) -> list[int] | None:
    if key not in given:
        return None
    found = [as_number(part) for word in _words(given, key) for part in re.split(r"(?<=\d)-", word)]
    numbers = [
        number for number in found if isinstance(number, int) and low <= number <= MAX_POINTS
    ]
    if not len(numbers) == len(found) == size:
        given.wrong(key, f"{size} whole numbers, one for each {owner} from {owner} 0")
    return numbers


def _bids(given: Section, rules: Rules, seat: int) -> tuple[list[int | None], list[int]]:
    """Return the bids by seat, and the seats that bid blind nil.

    A position gives a bid for each seat, or else just the bids that came before this seat's.
    """
    words, players = [word.lower() for word in _words(given, "bids")], rules.players
    if len(words) > players:
        given.refuse(f"`bids` has {len(words)} bids, but there are {players} players.")
    first = 0 if len(words) == players else seat - len(words)
    bids: list[int | None] = [None] * players
    blind = []
    for place, word in enumerate(words, first):
        bid = 0 if word in ("nil", "n", "blind") else as_number(word)
        if isinstance(bid, int) and 0 <= bid <= rules.layout.cards_each:
            bids[place % players] = bid
            if word == "blind":
                blind.append(place % players)
        elif word not in _UNKNOWN:
            wanted = f"made of nil, blind, 0 to {rules.layout.cards_each}, or ? for not given"
            given.wrong("bids", wanted)
    return bids, sorted(blind)
