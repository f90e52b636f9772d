"""A game as the replay viewer reads it. The viewer knows no rule and no kind of decision: it moves
cards to the table, and is told what any other move does."""

from collections import Counter
from collections.abc import Mapping
from itertools import groupby
from typing import Any

from arena.records.key import GameKey, side_name
from arena.records.record import GameRecord
from arena.records.replay import Decision, Replay
from arena.records.terms import Terms
from arena.results.exports.writer import exported_hand
from arena.review.judgement import Judgement
from arena.spades.rules import Rules
from arena.spades.state import State
from arena.text import printable
from arena.views.decisions import deed_text, heading_for
from arena.views.faults import fault_text
from arena.views.html.names import short_names
from arena.views.privacy import Reader
from arena.views.rules import goal_text
from arena.views.scoring import reasons_in
from arena.views.values import values_text, verdict_text

_VALUES_SHOWN = 5
_NAMEPLATE_LETTERS, _SHEET_LETTERS = 14, 18


def viewer_data(
    terms: Terms, record: GameRecord, reader: Reader, judged: Mapping[int, Judgement]
) -> dict[str, Any]:
    hands = [
        (hand, [_step(decision, reader, judged.get(decision.number)) for decision in decisions])
        for hand, decisions in groupby(
            Replay(terms, record).decisions(), lambda decision: decision.state
        )
    ]
    data = table_data(terms.rules, record.key) | {"has_person": terms.is_casual}
    return data | {"hands": [hand_data(*hand) for hand in hands], "ending": ending_data(record)}


def table_data(rules: Rules, key: GameKey) -> dict[str, Any]:
    seats = list(map(printable, key.seats(rules.layout)))
    teams = [printable(side_name(side)) for side in key.teams]
    return {
        "seats": seats,
        "teams": teams,
        "short_seats": short_names(seats, _NAMEPLATE_LETTERS),
        "short_teams": short_names(teams, _SHEET_LETTERS),
        "deck": rules.deck,
        "cards": rules.layout.cards_each,
        "goal": goal_text(rules),
    }


def ending_data(record: GameRecord) -> dict[str, Any]:
    winners = [team for team, place in enumerate(record.places) if place == 1]
    return {"winners": winners, "by_forfeit": record.end == "forfeit"}


def hand_data(hand: State, steps: list[list[Any]]) -> dict[str, Any]:
    exported = exported_hand(hand)
    kept = {key: exported[key] for key in ("dealer", "winners", "points")}
    dealt = [[] for _ in hand.bids] if hand.stock else exported["deal"]
    bags = {"bags": hand.bags_before, "bags_after": hand.bags}
    scores = {"scores": hand.scores_before, "reasons": reasons_in(hand)}
    return kept | bags | scores | {"deal": dealt, "steps": steps}


def _step(decision: Decision, reader: Reader, judged: Judgement | None) -> list[Any]:
    """Return a step for the viewer: the seat, the move, and a dict of anything else to show."""
    state, request, move, note, fault, values, _ = decision
    more = {} if "trick" in request else before_play(decision)
    if note:
        more["note"] = printable(note)
    if values:
        more["values"] = values_text(values, _VALUES_SHOWN)
    if judged and judged.chance is not None:
        more["chance"] = judged.chance
    if judged and judged.proof:
        more |= {"mistake": verdict_text(judged), "cost": judged.proof.cost}
    elif judged:
        more["judged"] = verdict_text(judged)
    if fault:
        more["fault"] = printable(fault_text(fault, reader))
    return [state.seat, move, more] if more else [state.seat, move]


def before_play(decision: Decision) -> dict[str, Any]:
    state, request, move, *_ = decision
    seat = state.seat
    told: dict[str, Any] = {"heading": heading_for(request), "unlooked": "hand" not in request}
    if move is not None:
        after = state.copy()
        after.apply(move)
        gained = list(Counter(after.hand_of(seat)) - Counter(state.hand_of(seat)))
        deed, unseen = deed_text(request, move, gained), deed_text(request, move, None)
        told |= {"deed": deed, "unseen": unseen if unseen != deed else "", "gains": gained}
        if after.passed != state.passed and move in state.hand_of(seat):
            told["gives"] = {"card": move, "to": state.rules.layout.partner_of(seat)}
        told["blind"] = seat in after.blind
        if after.bids[seat] != state.bids[seat]:
            told["bid"] = after.bids[seat]
    return {key: value for key, value in told.items() if value or key == "bid"}
