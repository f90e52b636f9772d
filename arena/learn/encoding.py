"""A request as numbers. Seats and teams are counted from the one who is asked, so that one policy
can play them all. Trained policies depend on this layout, so it never changes for given rules."""

from array import array
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.spades.decisions import KINDS, PASS, PLAY, Move, Request
from arena.spades.deck import PLAIN_CARDS, SUITS
from arena.spades.errors import InputError
from arena.spades.kit import plain_request
from arena.spades.rules import Rules, RulesLike
from arena.spades.view import voids_shown

DECK = len(PLAIN_CARDS)
# If the hand limit is further off than this, it changes no decision.
_NEAR_HANDS = 10


class Encoding:
    """The actions and the observation's fields under some rules. `at` has each field's start."""

    def __init__(self, rules: Rules) -> None:
        layout, players = rules.layout, rules.players
        self.rules = rules
        kinds = [kind for kind in KINDS.values() if kind.is_asked(rules)]
        rare = [move for kind in kinds if kind.is_rare and kind is not PASS for move in kind.codes]
        self.actions: tuple[Move, ...] = (*layout.order, *range(layout.cards_each + 1), *rare)
        self.numbers = {move: number for number, move in enumerate(self.actions)}
        self.kinds = {kind.tag: number for number, kind in enumerate(kinds)}
        sizes = {
            "hand": DECK,
            "winners": DECK,
            "trick": DECK * (players - 1),
            "played": DECK * players,
            **({"discards": DECK, "card": DECK} if layout.drawn else {}),
            **({"passed": DECK, "received": DECK} if PASS in kinds else {}),
            "voids": len(SUITS) * players,
            "kind": len(kinds),
            **dict.fromkeys(
                ("has_bid", "bid", "nil", "blind", "taken", "leader", "winning"), players
            ),
            "spades_broken": 1,
            **dict.fromkeys(("scores", "bags"), layout.teams),
            "hands_left": 1,
        }
        self.at: dict[str, int] = {}
        self.size = 0
        for name, size in sizes.items():
            self.at[name], self.size = self.size, self.size + size
        self.fields = {name: slice(at, at + sizes[name]) for name, at in self.at.items()}
        self.zeros = array("f", bytes(4 * self.size))

    def standing(self, team: int, scores: list[int], bags: list[int], hand: int) -> list[float]:
        """Return the last three fields, which no move of a hand changes."""
        rules = self.rules
        return [
            *[score / (rules.target or 500) for score in scores[team:] + scores[:team]],
            *[count / (rules.bag_limit or 10) for count in bags[team:] + bags[:team]],
            min(rules.max_hands - hand, _NEAR_HANDS) / _NEAR_HANDS,
        ]

    def mask(self, legal: list[Any]) -> NDArray[np.int8]:
        flags, numbers = bytearray(len(self.actions)), self.numbers
        for move in legal:
            flags[numbers[move]] = 1
        return np.frombuffer(flags, np.int8)


class Observer:
    """An encoder of one hand's requests, which must come in order.

    It keeps what it has worked out, so that each card is read once.
    """

    def __init__(self, encoding: Encoding) -> None:
        self._encoding, self._players = encoding, encoding.rules.players
        self._per_trick = 1 / encoding.rules.layout.cards_each
        self._settled: dict[int, array[float]] = {}
        # These go by the table's own seat numbers, and are rotated for each observation.
        self._played = encoding.zeros[: DECK * self._players]
        self._voids = encoding.zeros[: len(SUITS) * self._players]
        self._tricks_read = self._cards_read = 0
        self._is_broken = not encoding.rules.break_spades
        self._places, self._beating = encoding.rules.layout.order, encoding.rules.layout.beating

    def observation(self, request: Request) -> NDArray[np.float32]:
        me = request["seat"]
        if request["type"] == PLAY.tag:
            if me not in self._settled:
                self._settled[me] = self._before_play(request)
            values = self._settled[me][:]
            self._add_history(values, request)
            self._add_trick(values, request)
        else:
            values = self._before_play(request)
            values[self._encoding.at["leader"] + (request["dealer"] + 1 - me) % self._players] = 1
        for card in request.get("hand", ()):
            values[self._places[card]] += 1
        return np.frombuffer(values, np.float32)

    def _before_play(self, request: Request) -> "array[float]":
        encoding, players = self._encoding, self._players
        values, at, me, scores = encoding.zeros[:], encoding.at, request["seat"], request["scores"]
        for pile in ("discards", "passed", "received"):
            for card in request.get(pile, ()):
                values[at[pile] + self._places[card]] += 1
        if "card" in request:
            values[at["card"] + self._places[request["card"]]] = 1
        values[at["kind"] + encoding.kinds[request["type"]]] = 1
        for seat, bid in enumerate(request.get("bids", ())):
            if bid is not None:
                seat = (seat - me) % players
                values[at["has_bid"] + seat] = 1
                values[at["bid" if bid else "nil"] + seat] = bid * self._per_trick or 1
        for seat in request["blind"]:
            for name in ("has_bid", "nil", "blind"):
                values[at[name] + (seat - me) % players] = 1
        before = scores, request["bags"], request["hand_number"]
        values[at["scores"] :] = array("f", encoding.standing(me % len(scores), *before))
        return values

    def _add_history(self, values: "array[float]", request: Request) -> None:
        played, voids, tricks = self._played, self._voids, request["tricks"]
        for trick in (*tricks[self._tricks_read :], request["trick"]):
            cards = trick["cards"]
            for turn in range(self._cards_read, len(cards)):
                seat, card = (trick["leader"] + turn) % self._players, cards[turn]
                played[DECK * seat + self._places[card]] += 1
                for suit in voids_shown(cards, turn, self._is_broken):
                    voids[len(SUITS) * seat + suit] = 1
                self._is_broken = self._is_broken or card[1] == "S"
            self._cards_read = 0
        self._tricks_read, self._cards_read = len(tricks), len(cards)
        fields, cut = self._encoding.fields, DECK * request["seat"]
        values[fields["played"]] = played[cut:] + played[:cut]
        cut = len(SUITS) * request["seat"]
        values[fields["voids"]] = voids[cut:] + voids[:cut]

    def _add_trick(self, values: "array[float]", request: Request) -> None:
        at, players, me, trick = self._encoding.at, self._players, request["seat"], request["trick"]
        for seat, taken in enumerate(request["taken"], -me):
            if taken:
                values[at["taken"] + seat % players] = taken * self._per_trick
        leader = (trick["leader"] - me) % players
        values[at["leader"] + leader] = 1
        values[at["spades_broken"]] = request["spades_broken"]
        if beating := trick["cards"]:
            for seat, card in enumerate(trick["cards"], leader):
                values[at["trick"] + DECK * (seat - 1) + self._places[card]] = 1
                if card in beating:
                    beating, winner = self._beating[card], seat
            values[at["winning"] + winner] = 1
            for card in beating.intersection(request["legal"]):
                values[DECK + self._places[card]] = 1


_encoding = lru_cache(maxsize=32)(Encoding)


def encoding_for(rules: RulesLike) -> Encoding:
    return _encoding(Rules.of(rules))


def encode(request: Any, rules: RulesLike) -> NDArray[np.float32]:
    """Return the observation that the environments and `Batch` give for this request.

    Raise InputError if it is not a request under these rules.
    """
    encoding, request = encoding_for(rules), plain_request(request)
    players, teams = encoding.rules.players, encoding.rules.layout.teams
    try:
        if (len(request.get("bids", "..")), len(request["scores"])) == (players, teams):
            return Observer(encoding).observation(request)
    except (KeyError, IndexError, TypeError, AttributeError, ValueError):
        pass
    raise _not_a_request(request, players)


def mask(request: Any, rules: RulesLike) -> NDArray[np.int8]:
    """Return an array with 1 for each legal action, and 0 for the rest."""
    encoding = encoding_for(rules)
    try:
        return encoding.mask(plain_request(request)["legal"])
    except (KeyError, TypeError):
        raise _not_a_request(request, encoding.rules.players) from None


def actions(rules: RulesLike) -> tuple[Move, ...]:
    """Return the move that each action stands for: the cards, the bids, and then any others."""
    return encoding_for(rules).actions


def fields(rules: RulesLike) -> dict[str, slice]:
    """Return the slice of an observation that each field takes up."""
    return dict(encoding_for(rules).fields)


def _not_a_request(request: object, players: int) -> InputError:
    return InputError(f"{request!r:.80} is not a request under these {players}-player rules.")
