"""Every message of version 1. A message with `legal` is a request; any other is a notice.

Version 1 only ever gains fields and notices. Fields go on the wire in the order written here.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from protocol import VERSION
from protocol.limits import MAX_SEED

Card = Annotated[str, Meta(pattern="^([2-9TJQKA][CDHS]|[BLD]S)$")]
Seed = Annotated[int, Meta(ge=0, le=MAX_SEED)]
Move = str | int
End = Literal["target", "mercy", "hand_limit", "time_limit", "forfeit"]


class Rules(Struct, frozen=True):
    """The options in force. Null is off."""

    players: int
    target: int | None
    max_hands: int
    time_limit_s: int | float | None
    mercy: int | None
    nil: int
    double_nil: int | None
    failed_nil_tricks: Literal["count", "bags"]
    bag_limit: int | None
    bag_penalty: int
    blind_nil: int | None
    blind_nil_behind: int
    jokers: bool
    deuces: Literal["spades", "both"] | None
    bidding: Literal["free", "mirror", "whiz", "suicide"]
    min_team_bid: int | None
    ten_for_200: bool
    nil_pass: int | None
    blind_nil_pass: int | None
    break_spades: bool
    allow_nil: bool


class OpenTrick(Struct, gc=False):
    """The trick in play: the cards so far, the leader's first."""

    leader: int
    cards: list[Card]


class Trick(Struct, gc=False):
    """A finished trick: its cards, the leader's first, and the seat that won it."""

    leader: int
    cards: list[Card]
    winner: int


class Hello(Struct, tag="hello"):
    """The first request. Answer it after loading."""

    id: int
    protocol: int
    legal: list[str]


HELLO = Hello(0, VERSION, ["ready"])


class GameStart(Struct, tag="game_start", omit_defaults=True):
    """Sent before each game, and again after a restart. `judging` asks for `values`."""

    seat: int
    teams: list[list[int]]
    rules: Rules
    deck: list[Card]
    judging: bool = False


class Draw(Struct, tag="draw", gc=False):
    """Two players only: keep this card, or discard it and keep the next."""

    id: int
    seat: int
    dealer: int
    hand_number: int
    card: Card
    hand: list[Card]
    discards: list[Card]
    blind: list[int]
    scores: list[int]
    bags: list[int]
    seed: Seed
    time_ms: int
    bank_ms: int
    legal: list[str]


class Blind(Struct, tag="blind", gc=False):
    """Bid nil without seeing the hand, or look at it."""

    id: int
    seat: int
    dealer: int
    hand_number: int
    bids: list[int | None]
    blind: list[int]
    scores: list[int]
    bags: list[int]
    seed: Seed
    time_ms: int
    bank_ms: int
    legal: list[str]


class Bid(Struct, tag="bid", gc=False, omit_defaults=True):
    """Bid a number of tricks. 0 is nil."""

    id: int
    seat: int
    dealer: int
    hand_number: int
    hand: list[Card]
    bids: list[int | None]
    blind: list[int]
    scores: list[int]
    bags: list[int]
    seed: Seed
    time_ms: int
    bank_ms: int
    legal: list[int]
    discards: list[Card] | None = None


class Pass(Struct, tag="pass", gc=False):
    """Pass one of `count` cards to a partner. `passers` are the seats that pass, in turn."""

    id: int
    seat: int
    dealer: int
    hand_number: int
    hand: list[Card]
    bids: list[int]
    blind: list[int]
    passers: list[int]
    count: int
    passed: list[Card]
    received: list[Card]
    scores: list[int]
    bags: list[int]
    seed: Seed
    time_ms: int
    bank_ms: int
    legal: list[Card]


class Play(Struct, tag="play", gc=False, omit_defaults=True):
    """Play a card."""

    id: int
    seat: int
    dealer: int
    hand_number: int
    hand: list[Card]
    bids: list[int]
    blind: list[int]
    taken: list[int]
    tricks: list[Trick]
    trick: OpenTrick
    spades_broken: bool
    scores: list[int]
    bags: list[int]
    seed: Seed
    time_ms: int
    bank_ms: int
    legal: list[Card]
    discards: list[Card] | None = None
    passers: list[int] | None = None
    passed: list[Card] | None = None
    received: list[Card] | None = None


class HandEnd(Struct, tag="hand_end", gc=False):
    """How a hand went, and the score after it."""

    hand_number: int
    bids: list[int]
    taken: list[int]
    tricks: list[Trick]
    points: list[int]
    scores: list[int]
    bags: list[int]


class GameEnd(Struct, tag="game_end"):
    """How the game ended."""

    scores: list[int]
    places: list[int]
    end: End


class MoveReview(Struct, tag="review", omit_defaults=True):
    """Sent only to a judge, about the next request. `played` is the move that was made. With
    `better`, only those two moves need values. Without it, the judge need only choose a move.
    `slips` say how badly the opponents play."""

    played: Move
    better: Move | None = None
    slips: dict[str, float] | None = None


class Reply(Struct, gc=False, omit_defaults=True):
    """A bot's answer: the request's id, and one entry of its `legal`. `values` may give what any
    legal moves are worth, as chances of winning the game. A judge's `outcomes` say why."""

    id: int
    move: Move
    note: str | None = None
    values: dict[str, float] | None = None
    outcomes: dict[str, dict[str, float]] | None = None


Request = Draw | Blind | Bid | Pass | Play
Notice = GameStart | HandEnd | GameEnd | MoveReview
Message = Hello | Request | Notice
