"""A fault as data: what happened. `views.faults` puts it into words, and adds the advice."""

from typing import Literal

from msgspec import Struct

from arena.spades.decisions import Request

FaultKind = Literal[
    "startup", "timeout", "illegal", "malformed", "crash", "flood", "memory", "cpu", "unplayed",
    "resigned",
]  # fmt: skip
# These are on disk and in exports. A `described` fault has only its `detail`.
Cause = Literal[
    "unstartable", "exited", "closed_input", "closed_output",
    "silent", "input_unread", "no_newline", "no_reply",
    "not_utf8", "too_deep", "not_json", "no_id", "unknown_id", "no_move", "illegal_move",
    "long_line", "much_output", "over_memory", "ran_while_stopped", "benched", "described",
    "resigned",
]  # fmt: skip

# Each of these faults makes the host wait until a time limit has run out.
SLOW_FAULTS = ("timeout", "startup")


class Facts(Struct, frozen=True, omit_defaults=True):
    """The details of a fault. Only the fields that apply to its cause are set.

    `status` is the process's exit status, negative for a signal. `move` is the illegal move, as
    JSON. `missing` is a module that the bot could not import, and `manifest` is the file that would
    list it. A bot that ran out of time had computed for `cpu_ms`, and was not billed for `wait_ms`.
    """

    status: int | None = None
    error: str = ""
    move: str = ""
    limit_ms: int = 0
    cpu_ms: int | None = None
    wait_ms: int = 0
    limit_mb: int = 0
    used_mb: int = 0
    losses: int = 0
    missing: str = ""
    manifest: str = ""
    lacks_file: bool = False
    single_file: bool = False
    sandboxed: bool = False
    detail: str = ""


class Fault(Struct, frozen=True, kw_only=True):
    """Something that a bot did wrong, and where in the game it happened.

    `request` and `reply` are the exchange, if there was one. `log` has the last lines that the bot
    logged. `after_moves` counts the game's moves before the fault.
    """

    seat: int
    bot: str
    kind: FaultKind
    hand: int | None = None
    trick: int | None = None
    request: Request | None = None
    reply: str | None = None
    after_moves: int = 0
    cause: Cause
    facts: Facts = Facts()
    log: str = ""
