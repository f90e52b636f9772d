"""One decision of a stored game, and a bot's answer when it is asked again."""

import msgspec

from arena.records.record import GameRecord
from arena.records.replay import Decision
from arena.records.terms import Terms
from arena.referee.ask import Answer
from arena.spades.decisions import Move, moment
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
from arena.views.terminal.style import bold, faint, quoted


def decision_text(terms: Terms, record: GameRecord, decision: Decision) -> str:
    request = decision.request
    seats = seat_labels(record.key.seats(terms.layout))
    bags = request["bags"] if terms.rules.bag_limit else []
    tricks = enumerate(request.get("tricks", ()), 1)
    lines = [
        bold(f"Game {record.id}: {seats[request['seat']]} {moment(request)}"),
        *(f"  {finished_trick_text(number, trick, seats)}" for number, trick in tricks),
        f"  {'Score':10}{score_text(team_names(record), request['scores'], bags)}",
        *position_lines(request, seats),
        f"  {'Legal':10}{' '.join(map(move_text, request['legal']))}",
        faint(f">> {msgspec.json.encode(request).decode()}"),
        "",
    ]
    if fault := decision.fault:
        lines += [f"In the game, a fault ({fault.kind}):", quoted(fault_text(fault, AUTHOR), "  ")]
    elif decision.move is not None:
        lines.append(f"In the game: {_move_text(decision.move, decision.note)}")
    return "\n".join(lines)


def answer_text(name: str, answer: Answer) -> str:
    name = one_line(name)
    lines = []
    if fault := answer.fault:
        text = own_fault_text(fault, AUTHOR)
        lines += [f"Asked now, a fault ({fault.kind}):", quoted(text, "  ")]
    elif answer.move is not None:
        move = _move_text(answer.move, answer.note)
        lines.append(f"Asked now:   {move}  from {name}, in {answer.thinking_ms:,.1f} ms")
    if answer.log:
        lines += ["", bold(f"Log of {name}"), quoted(answer.log)]
    return "\n".join(lines)


def _move_text(move: Move, note: str | None) -> str:
    return move_text(move) + (f' "{one_line(note)}"' if note else "")
