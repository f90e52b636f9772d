"""The words for a failed check: why it failed and the likely fix, to suit the reader."""

import msgspec
from msgspec.structs import replace

from arena.check import steps
from arena.check.house_rules import rules_met_in
from arena.check.steps import CheckReport
from arena.errors import InputError
from arena.records.fault import Fault
from arena.spades.rules import Rules, spelt
from arena.views.faults import advice_on, cause_of, error_text, log_text
from arena.views.privacy import Reader
from arena.views.rules import house_rule_text

_FIXES = {
    steps.HELLO: 'Read a line at a time. Answer the first with {"id":0,"move":"ready"}, and flush.',
    steps.UNKNOWN: (
        f"It played this same hand well without the `{steps.NEW_FIELD}` fields and the "
        f"`{steps.NEW_NOTICE}` notices. Skip unknown fields, and any unknown message with no "
        "`legal`."
    ),
    steps.DRAWS: 'Two players draw their hands. Answer each `draw` with "keep" or "discard".',
    steps.GOES_BLIND: (
        'These rules have blind nil. A `blind` request has no `hand`; "look" declines it.'
    ),
    steps.BIDS: "Bid a number from `legal`. In `bids`, a seat that has not bid yet is null.",
    steps.PASSES: "Answer each `pass` with one card of `legal`, which goes to your partner.",
    steps.FOLLOWS: (
        "Choose from `legal`, not from `hand`: it holds just the cards that may be played."
    ),
    steps.LEADS: "Choose from `legal`. On a lead, `trick.cards` is empty.",
    steps.LEADS_SPADES: "Choose from `legal`. With only spades in hand, one is led, broken or not.",
}
_ON_THE_WIRE = {
    "jokers": " They are spelt BS and LS. Take ranks from `deck`, in `game_start`.",
    "deuces": " A promoted 2D is spelt DS. Take ranks from `deck`, in `game_start`.",
}
# A bot that is silent at these steps may not know the request.
_UNFAMILIAR = {steps.HELLO, steps.DRAWS, steps.GOES_BLIND, steps.PASSES}


def worded(report: CheckReport, reader: Reader) -> CheckReport:
    """Return the report with its `failure` put into words, as the failed step's `detail`."""
    return CheckReport(
        report.bot,
        [
            replace(step, detail=step.detail or _why(report, step.name, reader))
            if step.status == "failed"
            else step
            for step in report.steps
        ],
    )


def _why(report: CheckReport, step: str, reader: Reader) -> str:
    failure = report.failure
    if isinstance(failure, InputError):
        return f"{report.bot}: {error_text(failure, reader)}"
    if failure is None:
        return (
            f"{report.bot} kept running for {steps.EXIT_PATIENCE_S} s after its input was closed.\n"
            "Likely fix: Leave the loop when a read finds the end of input, and stop any threads."
        )
    fix = likely_fix(step, failure, reader)
    lines = (
        f"{report.bot} {cause_of(failure)}",
        f"Likely fix: {fix}" if fix else "",
        _house_rules(failure, report.rules),
        log_text(failure).lstrip(),
        f">> {msgspec.json.encode(failure.request).decode()}",
        f"<< {failure.reply or '(nothing)'}",
    )
    return "\n".join(filter(None, lines))


def _house_rules(fault: Fault, rules: Rules) -> str:
    if not fault.request or fault.kind not in ("illegal", "crash", "timeout", "malformed"):
        return ""
    return "\n".join(
        f"It may not know the house rule `{key} = {spelt(rules[key])}`: "
        + house_rule_text(rules, key)
        + _ON_THE_WIRE.get(key, "")
        for key in rules_met_in(fault.request, rules)
    )


def likely_fix(step: str, fault: Fault, reader: Reader) -> str:
    """Return advice on the fault that failed a step, or "" if there is none to give.

    The advice follows the fault more than the step, since a crash or a hang says nothing of the
    rule that was in play.
    """
    if step == steps.UNKNOWN:  # this step changes nothing else, so the cause is known
        return _FIXES[step]
    advice = advice_on(fault, reader)
    is_silent = fault.facts.limit_ms or fault.kind == "timeout"
    if (fault.kind == "illegal" and not advice) or (is_silent and step in _UNFAMILIAR):
        advice.append(_FIXES[step])
    elif step == steps.TIME:
        advice.append("Answer well within `time_ms`: `bank_ms` must last the whole game.")
    elif fault.facts.status == 0:  # it exited normally, so its log holds no error
        if step == steps.HELLO:
            advice.append("`arena new` makes a bot that does all this, for you to edit.")
    elif fault.log and not (is_silent or fault.facts.missing or fault.kind == "memory"):
        return " ".join(advice)  # the log shows the error, so there may be nothing to add
    if not advice:
        trace = ", and give it the lines that `arena check --trace` shows"
        advice.append(f"It logged nothing, so run it by hand in its folder{trace}.")
    return " ".join(advice)
