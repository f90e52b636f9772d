"""One decision of a stored game, and a bot's answer when it is asked again."""

import msgspec

from arena.records.record import GameRecord
from arena.records.replay import Step
from arena.records.terms import Terms
from arena.referee.ask import Opinion
from arena.spades.decisions import moment
from arena.text import one_line
from arena.views.terminal.position import (
    finished_trick_text,
    move_text,
    position_lines,
    score_text,
    seat_labels,
)
from arena.views.terminal.replay import team_names
from arena.views.terminal.style import bold, faint, quoted
from protocol.messages import Move, Play


def decision_text(terms: Terms, record: GameRecord, step: Step) -> str:
    request = step.request
    seats = seat_labels(record.key.seats(terms.layout))
    bags = request.bags if terms.rules.bag_limit else []
    lines = [bold(f"Game {record.id}: {seats[request.seat]} {moment(request)}")]
    if isinstance(request, Play):
        tricks = enumerate(request.tricks, 1)
        lines += [f"  {finished_trick_text(number, trick, seats)}" for number, trick in tricks]
    lines += [
        f"  {'Score':10}{score_text(team_names(record), request.scores, bags)}",
        *position_lines(request, seats),
        f"  {'Legal':10}{' '.join(map(move_text, request.legal))}",
        faint(f">> {msgspec.json.encode(request).decode()}"),
        "",
    ]
    if step.fault:
        lines += [f"In the game, a fault ({step.fault.kind}):", quoted(step.fault.detail, "  ")]
    elif step.move is not None:
        lines.append(f"In the game: {_answer(step.move, step.note)}")
    return "\n".join(lines)


def opinion_text(name: str, opinion: Opinion) -> str:
    name = one_line(name)
    lines = []
    if fault := opinion.fault:
        lines += [f"Asked now, a fault ({fault.kind}):", quoted(f"{name} {fault.problem}", "  ")]
    elif opinion.move is not None:
        answer = _answer(opinion.move, opinion.note)
        lines.append(f"Asked now:   {answer}  from {name}, in {opinion.thinking_ms:,.1f} ms")
    if opinion.log:
        lines += ["", bold(f"Log of {name}"), quoted(opinion.log)]
    return "\n".join(lines)


def _answer(move: Move, note: str | None) -> str:
    return move_text(move) + (f' "{one_line(note)}"' if note else "")
