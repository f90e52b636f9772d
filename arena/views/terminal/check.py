"""The check's report, once `views.check` has worded it."""

from collections.abc import Iterable, Iterator

import click

from arena.check.steps import CheckReport, Step
from arena.text import count, listing, one_line
from arena.views.tables.table import OutputFormat, Table, as_json, render
from arena.views.terminal.style import bold, faint, quoted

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
        rows = [_cells(step) for step in report.steps]
        return render(Table(headers, rows, (0, 1, 2), report.bot), format)

    width = max(len(step.name) for step in report.steps)
    lines = [_line(step, width) for step in report.steps]
    name = one_line(report.bot)
    for step in report.steps:
        if step.warning:
            lines += ["", f'Warning at "{one_line(step.name)}":', quoted(step.warning, "  ")]
        if step.status == "failed":
            lines += ["", f'{name} failed at "{one_line(step.name)}":', quoted(step.detail, "  ")]
    return "\n".join([*lines, "", f"{name} passed."] if report.passed else lines) + "\n"


def checks_text(reports: Iterable[CheckReport], format: OutputFormat) -> Iterator[str]:
    """Yield several bots' reports, each as soon as the format allows. JSON has a line for each."""
    if format in ("csv", "markdown"):
        headers = [h.lower() if format == "csv" else h for h in ("Bot", "Step", "Status", "Detail")]
        rows = [(report.bot, *_cells(step)) for report in reports for step in report.steps]
        yield render(Table(headers, rows, (0, 1, 2, 3)), format)
        return
    done = []
    for report in reports:
        done.append(report)
        text = check_text(report, format)
        yield text if format == "json" else f"{bold(one_line(report.bot))}\n{text}\n"
    if format == "table":
        failed = [one_line(report.bot) for report in done if not report.passed]
        tally = f"{len(done) - len(failed)} of {count(len(done), 'bot')} passed."
        yield f"{tally} Failed: {listing(failed)}.\n" if failed else f"{tally}\n"


def _cells(step: Step) -> tuple[str, str, str]:
    warning = step.warning and f"Warning: {step.warning}"
    return step.name, step.status, ". ".join(filter(None, [step.detail, warning]))


def _line(step: Step, width: int) -> str:
    name = one_line(step.name)  # it may come from a site
    mark = click.style("warn", fg="yellow") if step.warning else _MARKS[step.status]
    if step.status == "failed" or not step.detail:
        return f"{mark}  {name}"
    return f"{mark}  {name:{width}}  {faint(one_line(step.detail))}"
