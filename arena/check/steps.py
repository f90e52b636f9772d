"""The check's steps and its report. Each kind of decision has steps of its own."""

from collections.abc import Container, Mapping
from typing import Literal

from msgspec import Struct

from arena.errors import InputError
from arena.records.fault import Fault
from arena.spades.decisions import BID, BLIND, DRAW, PASS, PLAY, Kind, Request, kind_of
from arena.spades.rules import CLASSIC, Rules

BUILDS = "builds"
STARTS = "starts"
HELLO = "answers hello"
DRAWS = "draws"
GOES_BLIND = "chooses whether to bid blind"
BIDS = "bids"
PASSES = "passes"
FOLLOWS = "follows suit"
LEADS = "leads"
LEADS_SPADES = "leads when it holds only spades"
GAMES = "plays several games"
UNKNOWN = "ignores unknown messages and fields"
TIME = "keeps time"
EXITS = "exits at end of input"

# In the order of the report.
STEPS_BY_KIND = {
    DRAW: [DRAWS],
    BLIND: [GOES_BLIND],
    BID: [BIDS],
    PASS: [PASSES],
    PLAY: [FOLLOWS, LEADS, LEADS_SPADES],
}

# What the UNKNOWN step adds to the protocol.
NEW_FIELD, NEW_NOTICE = "novelty", "announcement"
# Time enough for any orderly exit. A bot that is still there never meant to go.
EXIT_PATIENCE_S = 10


class Step(Struct, frozen=True):
    """A step of the check, and how it went. The fields are public JSON. A `warning` fails
    nothing."""

    name: str
    status: Literal["passed", "failed", "skipped"]
    detail: str = ""
    warning: str = ""


class CheckReport(Struct, frozen=True):
    """The result of checking a bot.

    A failed step has no `detail` until a view words the `failure`. If that step is EXITS, there is
    no `failure` either.
    """

    bot: str
    steps: list[Step]
    failure: Fault | InputError | None = None
    rules: Rules = CLASSIC

    @property
    def passed(self) -> bool:
        return all(step.status != "failed" for step in self.steps)


def report_of(
    bot: str, rules: Rules, found: Mapping[str, Step], failure: Fault | InputError | None
) -> CheckReport:
    playing = [step for kind, own in STEPS_BY_KIND.items() if kind.is_asked(rules) for step in own]
    names = [BUILDS, STARTS, HELLO, *playing, GAMES, UNKNOWN, TIME, EXITS]
    steps = [found.get(name) or Step(name, "skipped") for name in names]
    return CheckReport(bot, steps, failure, rules)


def step_for(request: Request) -> str:
    """Return the step that a good answer to this request counts for."""
    kind = kind_of(request)
    if kind is not PLAY:
        return STEPS_BY_KIND[kind][0]
    if request["trick"]["cards"]:
        return FOLLOWS
    has_only_spades = all(card[1] == "S" for card in request["hand"])
    return LEADS_SPADES if has_only_spades and not request["spades_broken"] else LEADS


def unbuilt(bot: str, rules: Rules, error: InputError) -> CheckReport:
    return report_of(bot, rules, {BUILDS: Step(BUILDS, "failed")}, error)


def step_to_blame(fault: Fault, kind: Kind, due: str, answered: Container[str]) -> str:
    """Return the step that a fault fails.

    `due` is the step of the request at fault, and `answered` holds the steps that the bot has got
    right before.
    """
    if fault.kind in ("illegal", "malformed"):
        return due
    if fault.kind == "timeout":
        # The bot is at a loss, and not slow, if it printed something else or met a rare kind of
        # request.
        at_a_loss = due not in answered and (fault.reply or kind.is_rare)
        return due if at_a_loss else TIME
    return GAMES if due in answered or fault.kind in ("memory", "cpu") else due
