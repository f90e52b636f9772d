"""The conformance check's report."""

import click
from msgspec.structs import astuple

from arena.referee.conformance import CheckReport, Step
from arena.text import one_line
from arena.views.tables import OutputFormat, Table, as_json, render
from arena.views.terminal import faint, quoted

_MARKS = {
    "passed": click.style("ok  ", fg="green"),
    "failed": click.style("FAIL", fg="red", bold=True),
    "skipped": faint("skip"),
}


def check_text(report: CheckReport, format: OutputFormat) -> str:
    if format == "json":
        return as_json({"bot": report.bot, "passed": report.passed, "steps": report.steps})
    if format != "table":
        headers = ["step", "status", "detail"] if format == "csv" else ["Step", "Status", "Detail"]
        rows = [astuple(step) for step in report.steps]
        return render(Table(headers, rows, (0, 1, 2), report.bot), format)

    width = max(len(step.name) for step in report.steps)
    lines = [_line(step, width) for step in report.steps]
    name = one_line(report.bot)
    for step in report.steps:
        if step.status == "failed":
            lines += ["", f'{name} failed at "{step.name}":', quoted(step.detail, "  ")]
    return "\n".join([*lines, "", f"{name} passed."] if report.passed else lines) + "\n"


def _line(step: Step, width: int) -> str:
    if step.status == "failed" or not step.detail:
        return f"{_MARKS[step.status]}  {step.name}"
    return f"{_MARKS[step.status]}  {step.name:{width}}  {faint(one_line(step.detail))}"
