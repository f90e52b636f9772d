"""A game as the replay viewer reads it. The viewer knows no rule: it only moves the cards."""

from typing import Any

from arena.records.key import side_name
from arena.records.record import GameRecord
from arena.records.replay import Replay, Step
from arena.records.terms import Terms
from arena.results.exports.writer import exported_hand
from arena.spades.state import Hand
from arena.text import printable
from arena.views.faults import Discretion


def viewer_data(terms: Terms, record: GameRecord, discretion: Discretion) -> dict[str, Any]:
    replay = Replay(terms, record)
    hands: list[tuple[Hand, list[list[Any]]]] = []
    for step in replay.steps():
        if not hands or hands[-1][0] is not replay.game.hand:
            hands.append((replay.game.hand, []))
        hands[-1][1].append(_step(step, discretion))
    return {
        "seats": [printable(bot) for bot in record.key.seats(terms.layout)],
        "teams": [printable(side_name(side)) for side in record.key.teams],
        "cards": terms.layout.cards_each,
        "hands": [_hand(hand, steps) for hand, steps in hands],
    }


def _hand(hand: Hand, steps: list[list[Any]]) -> dict[str, Any]:
    exported = exported_hand(hand)
    kept = {key: exported.get(key) for key in ("dealer", "deal", "winners", "points", "stock")}
    bags = {"bags": hand.bags, "bags_after": [score.bags for score in hand.result]}
    return kept | bags | {"scores": hand.scores, "steps": steps}


def _step(step: Step, discretion: Discretion) -> list[Any]:
    """The seat, the request's type and the move, and then any note and fault."""
    request, move, note, fault = step
    brief: list[Any] = [request.seat, request.__struct_config__.tag, move]
    if note or fault:
        brief += [note and printable(note), fault and printable(discretion.fault(fault))]
    return brief
