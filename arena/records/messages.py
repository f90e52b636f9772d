"""A game as the protocol's messages. Both playing and replaying build their messages here."""

import struct
from functools import lru_cache
from typing import Any, get_args

import msgspec

from arena.spades.decisions import KINDS, PLAY
from arena.spades.game import Game
from arena.spades.rules import Rules
from protocol import messages
from protocol.messages import GameEnd, GameStart, HandEnd, OpenTrick, Play

_FORMS = {form.__struct_config__.tag: form for form in get_args(messages.Request)}
_encode = msgspec.json.Encoder().encode
_WITHOUT_TOP_BIT = bytes(range(128)) * 2


class HandMessages:
    """The messages of the hand that `game` is playing.

    A request's `id` and clock are 0 until it is sent. For speed, a request shares the state's
    lists, and a seat's request for one card is used again for its next card. So encode a request,
    or copy it with `plain`, before the next move.
    """

    def __init__(self, game: Game) -> None:
        self._state = state = game.state
        self._players = players = game.rules.players
        self._first_seeds, each = _seed_plan(game.rules)
        self._for_cards: list[Play | None] = [None] * players
        self._tricks: list[Any] = []  # already encoded, since a trick is sent up to fifty times
        self._trick = OpenTrick(state.leader, [])
        self._first_card_seed, self._trick_seeds = self._first_seeds[PLAY.tag], 0
        # A decision has the same seed however the hand has gone. Each fits a signed 32-bit integer.
        stream = bytearray(game.deals.stream("dice", state.hand_number, 4 * players * each))
        stream[3::4] = stream[3::4].translate(_WITHOUT_TOP_BIT)
        self._seeds = struct.unpack(f"<{players * each}I", stream)

    def request(self) -> messages.Request:
        """Return the request for the seat that is to move."""
        state = self._state
        if self._trick.cards is not state.trick:
            self._catch_up()
        request = self._for_cards[state.seat]
        if request is None:
            return self._new_request()
        if state.spades_broken is not request.spades_broken:
            request.spades_broken = True
        request.hand, request.legal = state.hand_of(state.seat), state.moves
        request.seed = self._seeds[self._trick_seeds + state.seat]
        return request

    def _catch_up(self) -> None:
        state, tricks = self._state, self._tricks
        while len(tricks) < len(state.tricks):
            tricks.append(msgspec.Raw(_encode(state.tricks[len(tricks)])))
        self._trick.leader, self._trick.cards = state.leader, state.trick
        self._trick_seeds = (self._first_card_seed + len(tricks)) * self._players

    def _new_request(self) -> messages.Request:
        kind, seat, view = self._state.kind, self._state.seat, self._state.view()
        number = self._first_seeds[kind.tag] + kind.number(view) - 1
        view["seed"] = self._seeds[number * self._players + seat]
        view["id"] = view["time_ms"] = view["bank_ms"] = 0
        request: messages.Request = _FORMS[view.pop("type")](**view)
        if type(request) is Play:
            request.tricks, request.trick = self._tricks, self._trick
            self._for_cards[seat] = request
        return request

    def hand_end(self) -> HandEnd:
        self._catch_up()
        state = self._state
        outcome = state.points, state.scores, state.bags
        return HandEnd(state.hand_number, state.bids, state.taken, self._tricks, *outcome)


@lru_cache(maxsize=32)
def _seed_plan(rules: Rules) -> tuple[dict[str, int], int]:
    """Return where each kind of decision starts among a seat's seeds for a hand, and the total."""
    firsts, total = {}, 0
    for tag, kind in KINDS.items():
        firsts[tag] = total
        total += kind.most(rules)
    return firsts, total


@lru_cache(maxsize=32)
def rules_message(rules: Rules) -> messages.Rules:
    return messages.Rules(*(getattr(rules, key) for key in messages.Rules.__struct_fields__))


def game_start(rules: Rules, seat: int, judging: bool = False) -> GameStart:
    teams = list(map(list, rules.layout.partners))
    return GameStart(seat, teams, rules_message(rules), _deck(rules), judging)


@lru_cache(maxsize=32)
def _deck(rules: Rules) -> list[str]:
    return rules.deck


def game_end(game: Game) -> GameEnd:
    assert game.ending
    return GameEnd(*game.ending)


def plain(message: messages.Message) -> dict[str, Any]:
    """Return a copy of the message, as a bot's JSON reader would give it."""
    fields: dict[str, Any] = msgspec.json.decode(_encode(message))
    return fields
