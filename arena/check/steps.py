"""The conformance check's steps: their names, which one a fault fails, and the likely fix."""

import re
from collections.abc import Container

from arena.check import unknown_messages
from arena.records.record import FaultKind
from arena.spades.layout import LAYOUTS
from protocol.messages import Bid, Blind, Draw, Request, Rules

BUILDS = "builds"
STARTS = "starts"
HELLO = "answers hello"
DRAWS = "draws"
BLIND = "chooses whether to bid blind"
BIDS = "bids"
FOLLOWS = "follows suit"
LEADS = "leads"
ONLY_SPADES = "leads when it holds only spades"
GAMES = "plays several games"
UNKNOWN = "ignores unknown messages and fields"
TIME = "keeps time"
EXITS = "exits at end of input"

_FIX_BY_KIND: dict[FaultKind, str] = {
    "crash": (
        "It stopped running. Mend the error in its log. If it left none, run it by hand in its "
        "folder, and give it the lines that --trace shows."
    ),
    "timeout": (
        "It is too slow, is in an endless loop, or did not flush its reply. Answer well within "
        "`time_ms`: `bank_ms` must last the whole game."
    ),
    "startup": "It is too slow to start, is in an endless loop, or did not flush its reply.",
    "malformed": "Reply with one line of JSON, which has the request's `id` and a `move`.",
    "flood": "Print only replies, each on a line of its own. Look for a loop that prints.",
    "memory": "Use less memory. Look for something that grows with every move or game.",
    "cpu": "Compute only between a request and its reply. Stop any threads before replying.",
}
_NO_MOVE_FIX = "The function that chooses the move returned nothing. Look for a missing `return`."
# JavaScript leaves out a `move` that is undefined. A long reply is cut short, so it is not JSON.
_NO_MOVE = re.compile(r'"move"\s*:\s*null|^\{\s*"id"\s*:\s*\d+\s*(\}|,\s*"note"(?!.*"move"))')
_FIX_BY_STEP = {
    HELLO: 'Read a line at a time. Answer the first with {"id":0,"move":"ready"}, and flush.',
    DRAWS: 'Two players draw their hands. Answer each `draw` with "keep" or "discard".',
    BLIND: 'These rules have blind nil. A `blind` request has no `hand`; "look" declines it.',
    BIDS: "Bid a number from `legal`. In `bids`, a seat that has not bid yet is null.",
    FOLLOWS: "Choose from `legal`, not from `hand`: it holds just the cards that may be played.",
    LEADS: "Choose from `legal`. On a lead, `trick.cards` is empty.",
    ONLY_SPADES: "Choose from `legal`. With only spades in hand, one is led, broken or not.",
    UNKNOWN: (
        f"It played this same hand well without the `{unknown_messages.FIELD}` fields and the "
        f"`{unknown_messages.NOTICE}` notices. Skip unknown fields, and any unknown message with "
        "no `legal`."
    ),
    EXITS: "Leave the loop when a read finds the end of input, and stop any threads.",
}


def steps_under(rules: Rules) -> list[str]:
    draws = [DRAWS] if LAYOUTS[rules.players].drawn else []
    blind = [BLIND] if rules.blind_nil is not None else []
    playing = [*draws, *blind, BIDS, FOLLOWS, LEADS, ONLY_SPADES]
    return [BUILDS, STARTS, HELLO, *playing, GAMES, UNKNOWN, TIME, EXITS]


def step_of(request: Request) -> str:
    """The step that a good answer to this request counts for."""
    match request:
        case Draw():
            return DRAWS
        case Blind():
            return BLIND
        case Bid():
            return BIDS
    if request.trick.cards:
        return FOLLOWS
    forced = not request.spades_broken and all(card[1] == "S" for card in request.hand)
    return ONLY_SPADES if forced else LEADS


def step_to_blame(kind: FaultKind, spoke: bool, due: str, answered: Container[str]) -> str:
    """`due` is the step of the request at fault, and `answered` those it has got right before."""
    if kind in ("illegal", "malformed"):
        return due
    if kind == "timeout":
        # Not slow, but at a loss: it printed something else, or met a request that most never do.
        at_a_loss = due not in answered and (spoke or due in (DRAWS, BLIND))
        return due if at_a_loss else TIME
    return GAMES if due in answered or kind in ("memory", "cpu") else due


def likely_fix(step: str, kind: FaultKind | None, reply: str | None) -> str:
    """By what went wrong, since a crash or a hang says nothing of the rule that was in play."""
    if kind is None or step == UNKNOWN:  # there, nothing but the novelties has changed
        return _FIX_BY_STEP[step]
    if kind in ("illegal", "malformed", "timeout", "startup") and _NO_MOVE.search(reply or ""):
        return _NO_MOVE_FIX
    if kind == "illegal":
        return _FIX_BY_STEP[step]
    if kind in ("timeout", "startup") and step in (HELLO, DRAWS, BLIND):  # it may not know these
        return f"{_FIX_BY_KIND[kind]} {_FIX_BY_STEP[step]}"
    return _FIX_BY_KIND[kind]
