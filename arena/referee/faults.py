"""Why a bot gave no reply, in words that its author can act on."""

import re

from arena.bots.sandbox.child import describe_exit
from arena.bots.sandbox.launch import Launch
from arena.bots.sandbox.log import Log
from arena.records.record import FaultKind
from arena.records.terms import Clock
from arena.referee.pipes import Link
from arena.referee.player import BotFault
from arena.referee.replies import example, quote
from arena.spades.decisions import moment
from protocol.messages import Hello, Request

_OUT_OF_MEMORY = re.compile(
    r"MemoryError|out of memory|bad_alloc|memory allocation of|Cannot allocate memory"
    r"|allocation failed",
    re.IGNORECASE,
)
# The arena has a package named `protocol`, which a lone bot finds in place of its own.
_MISSING_NEIGHBOUR = re.compile(
    r"ModuleNotFoundError|ImportError|Cannot find module|cannot find symbol|No such file"
    r"|module 'protocol'"
)


def silence(
    request: Request | Hello, link: Link, clock: Clock, launch: Launch, log: Log
) -> BotFault:
    if isinstance(request, Hello):
        kind: FaultKind = "startup"
        problem = f"did not answer `hello` within {clock.startup_ms:,} ms."
    else:
        kind = "timeout"
        problem = (
            f"did not answer {moment(request)}, within its {request.time_ms:,} ms and the "
            f"{request.bank_ms:,} ms left in its bank."
        )
    lines = link.lines
    if link.unsent:
        advice = "It left its input unread until the pipe was full. Read every line."
    elif lines.partial.strip():
        advice = f"It printed `{quote(lines.partial)}` with no newline. End the line, and flush."
    elif lines.last_chatter:
        advice = (
            f"The last line it printed was `{quote(lines.last_chatter)}`, which is not a reply. "
            f"A reply looks like {example(request)}, and must be flushed."
        )
    else:
        advice = "It is too slow or stuck, or else it did not flush its output after the reply."
    said = quote(lines.partial.strip() or lines.last_chatter) or None
    return BotFault(kind, f"{problem} {advice}{_context(kind, launch, log)}", request, said)


def departure(
    request: Request | Hello, link: Link, status: int | None, launch: Launch, log: Log
) -> BotFault:
    kind: FaultKind = "startup" if isinstance(request, Hello) else "crash"
    how = f"closed its {link.closed}" if status is None else describe_exit(status)
    when = "before answering `hello`" if kind == "startup" else moment(request)
    problem = f"{how} {when}."
    if status == 0:
        problem += " It must keep reading and answering until its input ends."
    said = quote(link.lines.partial.strip() or link.lines.last_chatter) or None
    if said:
        problem += f" It last printed `{said}`; a reply is a line like {example(request)}."
    if launch.confinement and _OUT_OF_MEMORY.search(log.ending(40)):
        kind = "memory"
        problem += f" It ran out of memory: the limit is {launch.confinement.memory_mb:,} MB."
    return BotFault(kind, problem + _context(kind, launch, log), request, said)


def _context(kind: FaultKind, launch: Launch, log: Log) -> str:
    text = ""
    if kind == "startup" and launch.single_file and _MISSING_NEIGHBOUR.search(log.text()):
        text += " A single file runs alone: if it needs the files beside it, enter its folder."
    if kind == "startup" and launch.confinement:
        text += (
            " (It was sandboxed. If it needs more than its own files, add `read` under [limits], "
            "or if you trust it, run with --sandbox off --fresh.)"
        )
    if ending := log.ending():
        text += f" Its log ends:{ending}"
    return text
