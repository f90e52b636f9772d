"""A decision of a stored game, and a bot's answer when it is asked again."""

from collections.abc import Sequence
from typing import Any

import msgspec

from arena.records.record import GameRecord
from arena.records.replay import Decision
from arena.records.terms import Terms
from arena.referee.ask import Answer
from arena.review.judgement import Judgement
from arena.spades.decisions import Move, Request, moment
from arena.spades.rules import Rules
from arena.text import one_line
from arena.views.faults import AUTHOR, fault_text, own_fault_text
from arena.views.terminal.position import (
    finished_trick_text,
    move_text,
    position_lines,
    score_text,
    seat_labels,
)
from arena.views.terminal.replay import team_names
from arena.views.terminal.style import bold, faint, quoted, with_cards_drawn
from arena.views.values import values_text, verdict_text


def request_lines(
    request: Request, rules: Rules, seats: Sequence[str], teams: Sequence[str]
) -> list[str]:
    bags = request["bags"] if rules.bag_limit else []
    tricks = enumerate(request.get("tricks", ()), 1)
    return [
        *(f"  {finished_trick_text(number, trick, seats)}" for number, trick in tricks),
        f"  {'Score':10}{score_text(teams, request['scores'], bags)}",
        *position_lines(request, seats),
        f"  {'Legal':10}{' '.join(map(move_text, request['legal']))}",
    ]


def decision_text(
    terms: Terms, record: GameRecord, decision: Decision, judged: Judgement | None
) -> str:
    request = decision.request
    seats = seat_labels(record.key.seats(terms.layout))
    lines = [
        bold(f"Game {record.id}: {seats[request['seat']]} {moment(request)}"),
        *request_lines(request, terms.rules, seats, team_names(record)),
        faint(f">> {msgspec.json.encode(request).decode()}"),
        "",
    ]
    if fault := decision.fault:
        lines += [f"In the game, a fault ({fault.kind}):", quoted(fault_text(fault, AUTHOR), "  ")]
    elif decision.move is not None:
        lines.append(f"In the game: {_move_text(decision.move, decision.note)}")
    if decision.values:
        lines.append(f"Its values:  {with_cards_drawn(values_text(decision.values))}")
    if judged:
        lines.append(with_cards_drawn(verdict_text(judged)))
    return "\n".join(lines)


def answer_text(name: str, answer: Answer, label: str = "Asked now") -> str:
    name = one_line(name)
    lines = []
    if fault := answer.fault:
        text = own_fault_text(fault, AUTHOR)
        lines += [f"{label}, a fault ({fault.kind}):", quoted(text, "  ")]
    elif answer.move is not None:
        move = _move_text(answer.move, answer.note)
        lines.append(f"{label + ':':13}{move}  from {name}, in {answer.thinking_ms:,.1f} ms")
    if answer.values:
        lines.append(f"Its values:  {with_cards_drawn(values_text(answer.values))}")
    if answer.log:
        lines += ["", bold(f"Log of {name}"), quoted(answer.log)]
    return "\n".join(lines)


def answer_data(name: str, answer: Answer) -> dict[str, Any]:
    """Return a bot's answer as the public JSON."""
    fault = answer.fault
    return {
        "bot": name,
        "move": answer.move,
        "note": answer.note,
        "values": answer.values or None,
        "fault": fault and {"kind": fault.kind, "detail": own_fault_text(fault, AUTHOR)},
        "thinking_ms": round(answer.thinking_ms, 3),
        "log": answer.log,
    }


def decision_data(
    terms: Terms, record: GameRecord, decision: Decision, judged: Judgement | None
) -> dict[str, Any]:
    """Return a decision as the public JSON. What happened in the game is under `played`."""
    fault = decision.fault
    played = {
        "bot": record.key.seats(terms.layout)[decision.request["seat"]],
        "move": decision.move,
        "note": decision.note,
        "values": decision.values or None,
        "fault": fault and {"kind": fault.kind, "detail": fault_text(fault, AUTHOR)},
    }
    review = judged and {
        "values": judged.values,
        "better": judged.better,
        "habit": judged.habit,
        "loss": judged.proof and judged.proof.cost,
        "reason": judged.proof and judged.proof.reason,
    }
    return {"game": record.id, "request": decision.request, "played": played, "review": review}


def _move_text(move: Move, note: str | None) -> str:
    return move_text(move) + (f' "{one_line(note)}"' if note else "")
