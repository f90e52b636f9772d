"""A fault in words: its cause first, and then only advice that this reader can follow.

What a bot printed may quote its source, and so may a compiler's message. `privacy` says who may
read those.
"""

import json
import re
from contextlib import suppress
from typing import Any

from arena.bots.sandbox.child import describe_exit
from arena.errors import InputError
from arena.options import Message, Option, joined
from arena.records.fault import Cause, Facts, Fault, FaultKind
from arena.results.store.setup import Unranked
from arena.spades.decisions import MOVE_CODES, PLAY, Request, kind_of, moment
from arena.text import set_in
from arena.views.privacy import Reader
from protocol.limits import MAX_LINE_BYTES, MAX_OUTPUT_BYTES

# AFAR is whoever opens an export or a report, or the author of a bot that is to play elsewhere.
AFAR = Reader(sees_all=True)
AUTHOR = Reader(sees_all=True, runs="bots")
ORGANISER = Reader(sees_all=True, runs="tournament")

_IN_SHORT: dict[FaultKind, str] = {
    "startup": "did not start, or did not answer `hello`",
    "timeout": "ran out of time",
    "illegal": "made an illegal move",
    "malformed": "sent a reply that could not be read",
    "crash": "exited or closed its pipes",
    "flood": "printed too much",
    "memory": "passed its memory limit",
    "cpu": "computed outside its turn",
    "resigned": "gave the game up",
    "unplayed": "was benched, since it failed to start or ran out of time in its first games",
}
_MALFORMED: dict[Cause, str] = {
    "not_utf8": "is not UTF-8",
    "too_deep": "is nested too deeply",
    "not_json": "is not JSON",
    "no_id": "has no number as its `id`",
    "unknown_id": "has an `id` that was never sent",
    "no_move": "has no `move`",
}
_SILENCES: dict[Cause, str] = {
    "silent": "",
    "input_unread": " It left its input unread until the pipe was full.",
    "no_newline": " It printed `{}` with no newline.",
    "no_reply": " The last line it printed was `{}`, which is not a reply.",
}
_LOGS_ELSEWHERE = "Standard output is for replies: log to standard error."
# What Python and JavaScript say of mistakes that no sandbox can cause.
_ERROR_IN_THE_CODE = re.compile(r"^(Syntax|Indentation|Tab|Name|Reference)Error: ", re.MULTILINE)
_ADVICE: dict[Cause, str] = {
    "silent": "It is too slow, is in an endless loop, or did not flush its reply.",
    "input_unread": "Read every line.",
    "no_newline": "End the line, and flush.",
    "long_line": _LOGS_ELSEWHERE,
    "much_output": _LOGS_ELSEWHERE,
    "ran_while_stopped": "Stop any threads before replying.",
}
_AFTER_OTHER_TEXT = re.compile(r'(?!\(Pdb\))\s*[^\s{\[].*\{\s*"(id|move)"\s*:')
# JavaScript leaves out a `move` that is undefined. A long reply is cut short, so it is not JSON.
_NO_MOVE = re.compile(r'"move"\s*:\s*null|^\{\s*"id"\s*:\s*\d+\s*(\}|,\s*"note"(?!.*"move"))')


def fault_text(fault: Fault, reader: Reader) -> str:
    return str(fault_message(fault, reader))


def fault_message(fault: Fault, reader: Reader) -> str:
    """Return `fault_text` with its options kept, for the library to spell."""
    who = f"{fault.bot} (seat {fault.seat})"
    fault = reader.fault(fault)
    # An illegal move is explained by the rules, and quotes nothing but the move.
    if not (reader.sees(fault.bot) or fault.facts.move):
        when = f" in hand {fault.hand}" if fault.hand and fault.kind != "startup" else ""
        when += f", trick {fault.trick}" if when and fault.trick else ""
        return f"{who} {_IN_SHORT[fault.kind]}{when}."
    if fault.cause == "described":
        return fault.facts.detail
    return _own_fault_message(fault, reader, who)


def own_fault_text(fault: Fault, reader: Reader, who: str = "") -> str:
    """Return the fault in words, for a reader who may see all that the bot printed."""
    return str(_own_fault_message(fault, reader, who))


def _own_fault_message(fault: Fault, reader: Reader, who: str) -> Message:
    sentences = [f"{who or fault.bot} {cause_of(fault)}", *advice_on(fault, reader)]
    return Message(joined(" ", sentences), log_text(fault))


def detail_of(fault: Fault, reader: Reader = AFAR) -> str:
    """Return the fault in words, for exports and JSON. A stored sentence is given unchanged."""
    return reader.fault(fault).facts.detail or fault_text(fault, reader)


def log_text(fault: Fault) -> str:
    return f" Its log ends:{set_in(fault.log)}" if fault.log else ""


def reason_text(unranked: Unranked, reader: Reader) -> str:
    if not reader.sees(unranked.name):
        return "it could not be built or started."
    return error_text(InputError(unranked.reason, unranked.for_host), reader)


def error_text(error: InputError, reader: Reader) -> str:
    """Return why a bot could not be made ready. Only whoever runs it gets the host's advice."""
    if reader.runs or not error.for_host:
        return str(error)
    return f"{error.cause} For more, ask whoever runs the tournament."


def cause_of(fault: Fault) -> str:
    """Say what happened, in words that follow the bot's name."""
    cause, facts, request = fault.cause, fault.facts, fault.request
    if request is None:
        return (
            f"was benched, after {facts.losses} games in a row had ended in a `timeout` or "
            "`startup` fault."
        )
    when = moment(request)
    if cause in _MALFORMED:
        return f"sent `{fault.reply}` {when}, which {_MALFORMED[cause]}."
    if cause in _SILENCES:
        return _lateness(fault, request) + _SILENCES[cause].format(fault.reply) + _times(facts)
    match cause:
        case "illegal_move":
            return _illegal_move(request, facts.move)
        case "unstartable":
            return f"could not be started: {facts.error}."
        case "long_line":
            return f"printed a line of over {MAX_LINE_BYTES // 1024} KiB {when}."
        case "much_output":
            return f"printed over {MAX_OUTPUT_BYTES // 2**20} MiB {when}."
        case "over_memory":
            return (
                f"took {facts.used_mb:,} MB of memory {when}: the limit is {facts.limit_mb:,} MB."
            )
        case "resigned":
            return f"gave the game up {when.replace('its', 'the')}."
        case "ran_while_stopped":
            return f"kept computing outside its turn {when}, although it had been stopped."
    return _departure(fault, "before answering `hello`" if request["id"] == 0 else when)


def _lateness(fault: Fault, request: Request) -> str:
    if fault.kind == "startup":
        return f"did not answer `hello` within {fault.facts.limit_ms:,} ms."
    return (
        f"did not answer {moment(request)}, within its {request['time_ms']:,} ms and the "
        f"{request['bank_ms']:,} ms left in its bank."
    )


def _times(facts: Facts) -> str:
    if facts.cpu_ms is None:  # earlier releases did not store it
        return ""
    computed = f" It computed for {facts.cpu_ms:,} ms"
    if not facts.wait_ms:
        return f"{computed}, and the machine did not hold it up."
    return f"{computed}. The machine held it up for {facts.wait_ms:,} ms, which did not count."


def _illegal_move(request: Request, spelling: str) -> str:
    move: Any = spelling
    with suppress(ValueError):  # a long one was cut short
        move = json.loads(spelling)
    kind = kind_of(request)
    is_a_card = kind is PLAY and isinstance(move, str) and move in MOVE_CODES and move.isupper()
    deed = f"played {move}" if is_a_card else f"answered {spelling}"
    return f"{deed} {moment(request)}, but {kind.why_not(request, move)}."


def _departure(fault: Fault, when: str) -> str:
    facts = fault.facts
    how = fault.cause.replace("_", " its ") if facts.status is None else describe_exit(facts.status)
    said = f" It last printed `{fault.reply}`." if fault.reply else ""
    if facts.limit_mb:
        return f"ran out of memory, and {how} {when}. The limit is {facts.limit_mb:,} MB.{said}"
    if facts.missing:
        return f"could not import `{facts.missing}`, and {how} {when}.{said}"
    return f"{how} {when}.{said}"


def advice_on(fault: Fault, reader: Reader) -> list[str]:
    facts, request = fault.facts, fault.request
    if _NO_MOVE.search(fault.reply or ""):
        return ["The function that chooses the move returned nothing. Look for a missing `return`."]
    if _AFTER_OTHER_TEXT.match(fault.reply or ""):
        return [f"Something with no newline was printed in front of the reply. {_LOGS_ELSEWHERE}"]
    if re.search(r"BdbQuit|\(Pdb\)", f"{fault.reply} {fault.log}"):
        here = " To stop there, add --debug to `arena check`, `run`, `ask` or `replay --ask`."
        return ["It met a breakpoint." + (here if reader.runs else " Take that out.")]
    advice = [_ADVICE[fault.cause]] if fault.cause in _ADVICE else []
    if (fault.kind, fault.cause) == ("startup", "silent") and reader.runs:
        advice.append("If it only loads slowly, raise `startup_ms` under [clock] in a tournament.")
    if fault.cause == "not_json" and (fault.reply or "").startswith("{'"):
        advice.append("JSON needs double quotes.")
    if request and fault.reply and fault.cause not in ("illegal_move", "no_newline"):
        example = json.dumps(
            {"id": request["id"], "move": request["legal"][0]}, separators=(",", ":")
        )
        flush = ", and must be flushed" if fault.cause == "no_reply" else ""
        advice.append(f"A reply looks like {example}{flush}.")
    if facts.status == 0:
        advice.append("It must keep reading and answering until its input ends.")
    if fault.kind == "memory":
        advice.append("Use less: look for something that grows with every move or game.")
    return advice + _on_what_it_lacks(fault, reader)


def _on_what_it_lacks(fault: Fault, reader: Reader) -> list[str]:
    facts = fault.facts
    if facts.missing and facts.single_file:
        return [
            "A single file runs alone, so enter its folder, with the files that it needs and a "
            f"{facts.manifest} that lists its packages."
        ]
    if facts.missing:
        return [f"If that is a package, list it in {facts.manifest}."]
    advice = []
    if facts.lacks_file and facts.single_file:
        advice.append(
            "A single file runs alone: if it needs the files beside it, enter its folder."
        )
    has_failed_to_load = fault.kind == "startup" and fault.log and facts.status != 0
    is_in_its_code = _ERROR_IN_THE_CODE.search(fault.log)
    if facts.sandboxed and (facts.lacks_file or has_failed_to_load) and not is_in_its_code:
        advice.append(
            "If it works when you run it by hand, the cause may be that it was sandboxed, with its "
            "own files and no network."
        )
        if reader.runs:
            more = "`read` under [limits] lets it see more files, and "
            advice.append(Message(more, Option("sandbox", "off"), " lets it see all."))
        if reader.runs == "tournament":
            advice.append("After either, `arena run --fresh` plays its games again.")
    return advice
