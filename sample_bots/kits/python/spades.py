"""Talks to the referee, so that strategy.py only has to play Spades. No need to edit this."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from typing import Any

JACK, QUEEN, KING, ACE = 11, 12, 13, 14
NIL = 0
_above_ace: list[str] = []  # the spades that house rules put there, from `deck`


def rank(card: str) -> int:
    """From 2 to 14: rank("TH") is 10. Jokers and high deuces go on from 15."""
    if card in _above_ace:
        return ACE + 1 + _above_ace.index(card)
    return "23456789TJQKA".index(card[0]) + 2


def suit(card: str) -> str:
    """One of C, D, H and S: suit("TH") is "H"."""
    return card[1]


def beats(card: str, best: str) -> bool:
    """Whether `card` takes the trick from `best`. Of two identical cards, the later wins."""
    return rank(card) >= rank(best) if suit(card) == suit(best) else suit(card) == "S"


@dataclass
class Rules:
    """The rules in force. None means that an option is off."""

    players: int = 4
    target: int | None = None
    max_hands: int = 100
    time_limit_s: float | None = None
    mercy: int | None = None
    nil: int = 100
    double_nil: int | None = None
    failed_nil_tricks: str = "count"
    bag_limit: int | None = None
    bag_penalty: int = 100
    blind_nil: int | None = None
    blind_nil_behind: int = 100
    jokers: bool = False
    deuces: str | None = None
    bidding: str = "free"
    min_team_bid: int | None = None
    ten_for_200: bool = False
    nil_pass: int | None = None
    blind_nil_pass: int | None = None
    break_spades: bool = True
    allow_nil: bool = True


@dataclass
class Trick:
    leader: int = 0
    cards: list[str] = field(default_factory=list)  # in order of play, the leader's first
    winner: int | None = None  # None until the trick is complete

    def best(self) -> str | None:
        """The card that is winning so far."""
        best = None
        for card in self.cards:
            if best is None or beats(card, best):
                best = card
        return best

    def would_win(self, card: str) -> bool:
        """Whether `card` beats all that have been played so far."""
        best = self.best()
        return best is None or beats(card, best)


@dataclass
class Request:
    """All that your seat may know. What doesn't apply to a decision is empty."""

    rules: Rules
    legal: list[Any]  # the moves to choose from
    seat: int
    dealer: int
    hand_number: int
    scores: list[int]  # by team
    bags: list[int]  # by team
    seed: int  # use random.Random(request.seed), and your games repeat exactly
    time_ms: int
    bank_ms: int
    hand: list[str] = field(default_factory=list)  # by suit, then by rising rank
    bids: list[int | None] = field(default_factory=list)  # by seat; None is not yet made
    blind: list[int] = field(default_factory=list)  # the seats that bid blind nil
    taken: list[int] = field(default_factory=list)  # tricks, by seat
    tricks: list[Trick] = field(default_factory=list)  # this hand's finished tricks
    trick: Trick = field(default_factory=Trick)  # the one on the table
    spades_broken: bool = False
    card: str = ""  # two players: the card on offer in the draw
    discards: list[str] = field(default_factory=list)  # two players: your own
    note: str = ""  # set this, and it shows beside your move in replays
    values: dict[Any, float] = field(default_factory=dict)  # so do your moves' chances of winning
    passing: bool = False  # whether this card goes to your partner, and not to a trick
    passed: list[str] = field(default_factory=list)  # to your partner, after a nil
    received: list[str] = field(default_factory=list)  # from your partner

    def nearest_bid(self, tricks: int) -> int:
        """House rules allow only some bids. This is nil only if you ask for that, or must."""
        bids = [bid for bid in self.legal if bid or not tricks] or self.legal
        return int(min(bids, key=lambda bid: abs(bid - tricks)))

    @property
    def team(self) -> int:
        return self.seat % len(self.scores)

    @property
    def partner(self) -> int | None:
        """Your partner's seat, or None where each plays alone."""
        partner = (self.seat + len(self.scores)) % self.rules.players
        return None if partner == self.seat else partner

    @property
    def winning_seat(self) -> int | None:
        """Who is winning the trick on the table, or None if you are to lead."""
        places = [i for i, card in enumerate(self.trick.cards) if card == self.trick.best()]
        return (self.trick.leader + places[-1]) % self.rules.players if places else None


def bid_request(hand: str) -> Request:
    """For tests: the first bid of a four-player game. `hand` is like "4C AC 9H"."""
    cards = sorted(hand.split(), key=lambda card: (suit(card), rank(card)))
    return Request(
        rules=Rules(target=500, double_nil=400),
        legal=list(range(len(cards) + 1)),
        seat=0,
        dealer=3,
        hand_number=1,
        scores=[0, 0],
        bags=[0, 0],
        seed=0,
        time_ms=1000,
        bank_ms=5000,
        hand=cards,
        bids=[None] * 4,
    )


def play_request(hand: str, trick: str = "") -> Request:
    """For tests: your turn after the cards in `trick`, which seat 0 led. Everyone bid 3."""
    request = bid_request(hand)
    played = trick.split()
    request.seat, request.trick = len(played), Trick(cards=played)
    request.bids, request.taken = [3, 3, 3, 3], [0, 0, 0, 0]
    suits = suit(played[0]) if played else "CDH"
    request.legal = [card for card in request.hand if suit(card) in suits] or list(request.hand)
    return request


def _known(kind: type, message: dict[str, Any]) -> dict[str, Any]:
    """Drops the fields that a later referee may add."""
    return {each.name: message[each.name] for each in fields(kind) if each.name in message}


def _request(message: dict[str, Any], rules: Rules) -> Request:
    values = _known(Request, message)
    values["rules"] = rules
    values["passing"] = message["type"] == "pass"
    values["trick"] = Trick(**_known(Trick, message.get("trick", {})))
    values["tricks"] = [Trick(**_known(Trick, trick)) for trick in message.get("tricks", [])]
    return Request(**values)


def run(
    bid: Callable[[Request], int],
    play: Callable[[Request], str],
    blind: Callable[[Request], bool],
    draw: Callable[[Request], bool],
) -> None:
    """Answers requests until the input ends."""
    # Replies get standard output to themselves, and print() goes to the log.
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    sys.stdout.flush()
    sys.stdout = sys.stderr

    decisions: dict[str, Callable[[Request], object]] = {
        "bid": bid,
        "play": play,
        "pass": play,
        "blind": lambda request: "blind_nil" if blind(request) else "look",
        "draw": lambda request: "keep" if draw(request) else "discard",
    }
    rules = Rules()
    for line in sys.stdin.buffer:
        message = json.loads(line)
        if message["type"] == "game_start":
            rules = Rules(**_known(Rules, message["rules"]))
            deck = message.get("deck", ["AS"])
            _above_ace[:] = deck[deck.index("AS") + 1 :]
        if "legal" not in message:
            continue
        reply = {"id": message["id"], "move": message["legal"][0]}
        if message["type"] in decisions:
            request = _request(message, rules)
            reply["move"] = decisions[message["type"]](request)
            if request.note:
                reply["note"] = str(request.note)[:200]
            if request.values:
                reply["values"] = request.values
        print(json.dumps(reply), file=replies, flush=True)
