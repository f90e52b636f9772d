"""An exported game, refereed again from its own lines."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from msgspec import Struct
from msgspec.structs import asdict

from arena.records.key import Entrant, GameKey, Pairing, casual_set_name
from arena.results.exports.reader import ExportedGame
from arena.results.exports.writer import exported_hand
from arena.spades.dealing import Deal, Deals
from arena.spades.deck import CODES
from arena.spades.game import Game
from arena.spades.layout import Layout
from arena.spades.rules import Rules
from arena.spades.state import State
from protocol.messages import Card


class ExportedHand(Struct):
    dealer: int
    deal: list[list[Card]]
    bids: list[int | None]
    plays: list[Card]
    winners: list[int]
    taken: list[int]
    points: list[int]
    blind: list[int] = []
    stock: list[Card] = []
    draws: list[str] = []
    passed: list[list[Card]] = []

    def dealt(self) -> Deal:
        cards = self.stock or [card for hand in self.deal for card in hand]
        return Deal(self.dealer, bytes(CODES[card] for card in cards))


@dataclass(frozen=True)
class _ShownDeals(Deals):
    """The deals as the export shows them, for when the seed is not known."""

    shown: tuple[Deal, ...] = ()

    def deal(self, layout: Layout, hand_number: int) -> Deal:
        if hand_number > len(self.shown):
            return super().deal(layout, hand_number)
        return self.shown[hand_number - 1]


class Mismatch(Exception):
    """A difference between an exported game and what the rules would have produced."""


def replay_export(line: ExportedGame, seed: str | None) -> Iterator[State]:
    """Referee an exported game again, and yield each finished hand.

    Raises Mismatch at the first thing that is not as the line says.
    """
    rules: Rules = line.typed("rules", Rules)
    layout = rules.layout
    if layout.teams != len(line.sides):
        raise Mismatch("its teams do not fit its number of players")
    finished: list[ExportedHand] = line.typed("hands", list[ExportedHand])
    unfinished = line.typed("unfinished", ExportedHand | None)
    hands = finished + ([unfinished] if unfinished else [])
    for hand in hands:
        if Counter(hand.dealt().cards) != Counter(layout.deck):
            raise Mismatch("a deal is not the whole deck")
        if not 0 <= hand.dealer < layout.players == len(hand.bids):
            raise Mismatch("a hand's dealer or bids do not fit the table")

    end = line.typed("end", str)
    game: Game = Game(
        rules,
        _deals(line, hands, seed),
        lambda: math.inf if end == "time_limit" and game.finished_hands == len(finished) else 0,
    )
    for shown in hands:
        if game.ending:
            raise Mismatch("it goes on after the game was over")
        hand = game.state
        _play_out(game, shown)
        _compare(hand, shown, is_finished=shown is not unfinished)
        if hand.is_over:
            yield hand
    if line.is_forfeit and line.faults and not game.ending:
        game.forfeit(line.faults[-1].seat)
    claimed = (line.numbers("scores", "a score for each team"), line.places, end)
    if game.ending != claimed:
        raise Mismatch("its scores, places or end are not those of its hands")


def _deals(line: ExportedGame, hands: list[ExportedHand], seed: str | None) -> Deals:
    if seed is None:
        return _ShownDeals("", "", 0, None, tuple(hand.dealt() for hand in hands))
    revisions = line.typed("member_revisions", list[list[int]] | None) or [
        [revision] for revision in line.numbers("revisions", "a revision for each team")
    ]
    first_names = line.typed("first_names", dict[str, str] | None) or {}
    series = line.typed("series", str, "")
    sides = [
        tuple(
            Entrant(name, revision, (), first_names.get(name, ""), series)
            for name, revision in zip(side, numbers, strict=False)
        )
        for side, numbers in zip(line.sides, revisions, strict=False)
    ]
    name = line.typed("set", str)
    pairing, _, number = name.rpartition("/")
    met = Pairing.of(*sides)
    if house_bots := line.typed("house", list[str] | None):
        entrant, *opponents = sorted(met.entrants, key=lambda member: member.name in house_bots)
        met = Pairing.against(entrant, opponents)
    is_casual = line.typed("casual", bool, False)
    if (pairing != met.name and not is_casual) or not (number.isdecimal() and len(number) < 18):
        raise Mismatch("its set is not one of its teams'")
    given = hands and line.typed("given_first_deal", bool, False)
    name = GameKey(met, int(number), 0).panel_set_name if house_bots else name
    name = casual_set_name(int(number)) if is_casual else name
    return Deals(seed, name, int(number), hands[0].dealt() if given else None)


def _play_out(game: Game, shown: ExportedHand) -> None:
    hand, fields = game.state, asdict(shown)
    while not hand.is_over:
        view = hand.view()
        move = hand.kind.made_in(fields, view)
        if move is None:
            return
        if move not in hand.moves:
            _compare_deal(hand, shown)
            raise Mismatch(f"{move} is not legal {hand.kind.moment(view)}")
        game.apply(move)


def _compare_deal(hand: State, shown: ExportedHand) -> None:
    if (hand.dealer, hand.dealt, hand.stock) != (shown.dealer, shown.deal, shown.stock):
        raise Mismatch(f"the deal of hand {hand.hand_number} is not the right one")


def _compare(hand: State, shown: ExportedHand, is_finished: bool) -> None:
    _compare_deal(hand, shown)
    for key, value in exported_hand(hand).items():
        if getattr(shown, key) != value:
            raise Mismatch(f"`{key}` of hand {hand.hand_number} is not what the rules give")
    if hand.is_over != is_finished:
        raise Mismatch(f"hand {hand.hand_number} is not as complete as it claims")
