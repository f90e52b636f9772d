"""A bot's answers to typed positions, as `arena ask` prints them."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from arena.positions.cases import Case
from arena.referee.ask import Answer
from arena.spades.decisions import moment
from arena.text import count, listing, one_line
from arena.views.faults import AUTHOR, own_fault_text
from arena.views.rules import rules_in_brief
from arena.views.tables.table import OutputFormat, Table, as_json, render
from arena.views.terminal.decision import answer_data, answer_text, request_lines
from arena.views.terminal.position import move_text
from arena.views.terminal.style import bold, quoted, with_cards_drawn

_FAILURES_SHOWN = 3


def has_passed(case: Case, answer: Answer) -> bool | None:
    """Return whether the answer passes, or None if the bot moved and no move was expected."""
    if answer.move is None:
        return False
    return answer.move in case.accepted if case.accepted else None


def answers_text(
    bot: str, cases: Sequence[Case], answers: Sequence[Answer], format: OutputFormat, is_file: bool
) -> str:
    """Return the answers in a format. Any cases after the last answer were never asked."""
    asked = list(zip(cases, answers, strict=False))
    rows = [_data(bot, case, answer) for case, answer in asked]
    failed = sum(row["passed"] is False for row in rows)
    if format == "json":
        whole = {"bot": bot, "passed": not failed, "failed": failed, "positions": rows}
        whole["habits"] = _by_habit(rows)
        return as_json(whole if is_file else rows[0])
    if format != "table":
        headers = ["name", "move", "expected", "passed", "note", "habit"]
        cells = [row | {"expected": " ".join(map(str, row["expected"]))} for row in rows]
        return render(Table(headers, [[row[key] for key in headers] for row in cells]), format)
    if not is_file:
        return _in_full(bot, *asked[0]) + "\n"
    if any(case.habit for case in cases):
        return _progress_text(bot, asked, rows, len(cases))
    lines = []
    for (case, answer), row in zip(asked, rows, strict=True):
        mark = {True: "ok", False: bold("FAIL"), None: "-"}[row["passed"]]
        lines.append(f"{mark}  {one_line(case.name)}: {_brief(answer)}")
        if row["passed"] is False:
            lines += ["    " + line for line in _in_full(bot, case, answer).split("\n")] + [""]
    passed = sum(row["passed"] is True for row in rows)
    unasked = f" {len(cases) - len(rows):,} were not asked." if len(rows) < len(cases) else ""
    tally = f"Of {count(len(cases), 'position')}, {passed:,} passed and {failed:,} failed."
    return "\n".join(map(str.rstrip, [*lines, "", tally + unasked, ""]))


def _by_habit(rows: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    """Count the positions of each habit and those that passed, the most failures first."""
    positions = Counter(row["habit"] for row in rows if row["habit"])
    passed = Counter(row["habit"] for row in rows if row["passed"])
    return [
        {"habit": habit, "positions": positions[habit], "passed": passed[habit]}
        for habit in sorted(positions, key=lambda habit: passed[habit] - positions[habit])
    ]


def _progress_text(
    bot: str, asked: Sequence[tuple[Case, Answer]], rows: Sequence[dict[str, Any]], total: int
) -> str:
    """Show a review's positions. Most may fail, so only the first few of those are shown."""
    failures = [(case, answer) for case, answer in asked if has_passed(case, answer) is False]
    parts = [
        f"{bold('FAIL')}  {one_line(case.name)}, {one_line(case.habit)}".rstrip(", ")
        + f"\n{_in_full(bot, case, answer)}\n"
        for case, answer in failures[:_FAILURES_SHOWN]
    ]
    if (hidden := len(failures) - _FAILURES_SHOWN) > 0:
        parts.append(f"{hidden:,} more failed. --format csv lists them all.\n")
    cells = [
        [tally["habit"], f"{tally['passed']} of {tally['positions']}"] for tally in _by_habit(rows)
    ]
    passed = sum(row["passed"] is True for row in rows)
    notes = [f"{passed:,} of {total:,} now pass."]
    return "\n".join([*parts, render(Table(["Habit", "Pass"], cells, notes=notes), "table")])


def _data(bot: str, case: Case, answer: Answer) -> dict[str, Any]:
    verdict = {"expected": case.accepted, "passed": has_passed(case, answer)}
    asked = {"request": case.request, "assumed": case.assumed}
    return (
        {"name": case.name, "habit": case.habit or None}
        | answer_data(bot, answer)
        | verdict
        | asked
    )


def _brief(answer: Answer) -> str:
    if answer.fault:
        return own_fault_text(answer.fault, AUTHOR).partition(". ")[0].partition("\n")[0]
    return "no answer" if answer.move is None else move_text(answer.move)


def _in_full(bot: str, case: Case, answer: Answer) -> str:
    request, layout = case.request, case.rules.layout
    seat = request["seat"]
    roles = dict.fromkeys(layout.partners[seat % layout.teams], "partner") | {seat: "you"}
    seats = [f"{roles.get(other, 'opponent')} ({other})" for other in range(layout.players)]
    teams = ["you" if team == seat % layout.teams else "they" for team in range(layout.teams)]
    lines = [
        bold(f"Seat {seat} {moment(request)}") + f": {rules_in_brief(case.rules)}",
        *request_lines(request, case.rules, seats, teams),
    ]
    if case.assumed:
        lines += ["Assumed:", with_cards_drawn(quoted("\n".join(case.assumed), "  "))]
    lines += ["", answer_text(bot, answer, "Answer")]
    if case.accepted:
        verdict = "passed" if has_passed(case, answer) else bold("failed")
        lines.append(
            f"Expected:    {listing(map(move_text, case.accepted), 'or')}, so it {verdict}"
        )
    return "\n".join(lines)
