"""Games as JSON lines. The fields are public: they may be added to, and never changed."""

from collections.abc import Iterator
from typing import Any

import msgspec

from arena.records.key import side_name
from arena.records.record import GameRecord
from arena.records.replay import Replay
from arena.records.terms import Terms
from arena.spades.state import Hand

EXPORT_VERSION = 1


def exported_game(terms: Terms, record: GameRecord, reveal: bool = False) -> dict[str, Any]:
    key, teams = record.key, record.key.teams
    hands = [(exported_hand(hand), bool(hand.result)) for hand in Replay(terms, record).hands()]
    line: dict[str, Any] = {
        "version": EXPORT_VERSION,
        "id": record.id,
        "set": key.set_name,
        "rotation": key.rotation,
        "rules": terms.rules,
        "teams": [side_name(side) for side in teams],
        "revisions": [max(entrant.revision for entrant in side) for side in teams],
        "seats": key.seats(terms.layout),
        "hands": [hand for hand, finished in hands if finished],
        "scores": record.scores,
        "places": record.places,
        "end": record.end,
        "faults": record.faults,
        "sandboxed": record.sandboxed,
    }
    if any(len(side) > 1 for side in teams):
        line["members"] = [[entrant.name for entrant in side] for side in teams]
        line["member_revisions"] = [[entrant.revision for entrant in side] for side in teams]
    if hands and not hands[-1][1]:
        line["unfinished"] = hands[-1][0]
    if terms.first_deal(key.set_number):
        line["given_first_deal"] = True
    if reveal:
        line["seed"] = terms.seed
    return line


def exported_hand(hand: Hand) -> dict[str, Any]:
    fields = {
        "dealer": hand.dealer,
        "deal": hand.deal,
        "bids": hand.bids,
        "blind": hand.blind,
        "plays": hand.plays,
        "winners": [trick.winner for trick in hand.tricks],
        "taken": hand.taken,
        "points": [score.points for score in hand.result],
    }
    if hand.drawing:
        fields |= {"stock": hand.drawing.stock, "draws": hand.drawing.choices}
    return fields


def exported_decisions(terms: Terms, record: GameRecord) -> Iterator[dict[str, Any]]:
    """The bots' own moves. One that the referee made for a bot teaches nothing."""
    layout = terms.layout
    bots = record.key.seats(layout)
    outcome = {"scores": record.scores, "places": record.places, "end": record.end}
    for request, move, note, fault in Replay(terms, record).steps():
        if fault is None:
            yield {
                "version": EXPORT_VERSION,
                "game": record.id,
                "bot": bots[request.seat],
                "seat": request.seat,
                "team": request.seat % layout.teams,
                "rules": terms.rules,
                "request": msgspec.Raw(msgspec.json.encode(request)),
                "move": move,
                "note": note,
                "place": record.places[request.seat % layout.teams],
                **outcome,
            }
