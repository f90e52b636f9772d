"""The tables that may follow the standings: crosstable, statistics, faults, history and rounds."""

import shlex
from collections.abc import Sequence
from typing import Any

from msgspec import to_builtins
from msgspec.structs import astuple

from arena.records.replay_flags import flags_for
from arena.results.sources import FaultReport
from arena.results.store.setup import Rating
from arena.results.tables.crosstable import Crosstable
from arena.results.tables.faults import FaultGroup
from arena.results.tables.statistics import Statistics
from arena.spades.decisions import KINDS
from arena.text import dated
from arena.tournament.formats.base import Tie
from arena.tournament.formats.knockout import finishes
from arena.views.faults import ORGANISER, detail_of, fault_text
from arena.views.privacy import Reader
from arena.views.tables.table import Cell, Table


def head_to_head_legend(teams: int) -> str:
    """Explain a crosstable's three numbers. With more than two teams, ahead is not a win."""
    if teams == 2:
        return "Games won, drawn and lost by the row against the column."
    return "Games in which the row finished ahead of the column, level with it, and behind it."


def crosstable_table(
    crosstable: Crosstable, names: Sequence[str], plain: bool, teams: int
) -> Table:
    def cell(name: str, opponent: str) -> Cell:
        if not (met := crosstable.get(name, {}).get(opponent)):
            return None
        return round(met.share, 4) if plain else f"{met.wins}-{met.draws}-{met.losses}"

    rows: list[list[Cell]] = [[name, *(cell(name, other) for other in names)] for name in names]
    note = head_to_head_legend(teams)
    return Table(["name" if plain else "", *names], rows, title="Crosstable", notes=[note])


# The heading, field and format of each statistic.
STATISTICS = (
    ("Points", "points_per_hand", ".1f"),
    ("Margin/hand", "margin_per_hand", "+.1f"),
    ("Bid", "mean_bid", ".2f"),
    ("Made", "contracts_made", ".0%"),
    ("Bags", "bags_per_hand", ".2f"),
    ("Nils", "nils_tried", "d"),
    ("Nils made", "nils_made", "d"),
    ("Set", "opponents_set", ".0%"),
    ("Mean ms", "mean_think_ms", ".2f"),
    ("CPU ms", "mean_cpu_ms", ".2f"),
    ("Worst ms", "worst_think_ms", ".1f"),
)
STATISTICS_LEGEND = (
    "Points, margin and bags are per hand. Made: its contracts. Set: opponents' contracts broken. "
    "Times are for a move."
)


def statistics_table(statistics: Sequence[Statistics], plain: bool) -> Table:
    if plain:
        return Table(Statistics.__struct_fields__, [astuple(row) for row in statistics])
    rows: list[list[Cell]] = [[row.name, *statistics_cells(row)] for row in statistics]
    headers = ["Name", *(heading for heading, _, _ in STATISTICS)]
    return Table(headers, rows, title="Statistics", notes=[STATISTICS_LEGEND])


def statistics_cells(statistics: Statistics) -> list[str]:
    values = ((getattr(statistics, key), style) for _, key, style in STATISTICS)
    return ["" if value is None else format(value, style) for value, style in values]


def fault_data(group: FaultGroup) -> dict[str, Any]:
    first = group.first
    return {
        "name": first.entrant,
        "bot": first.fault.bot,
        "kind": first.fault.kind,
        "count": group.count,
        "game": first.game,
        "detail": detail_of(first.fault),
    }


def faults_table(groups: Sequence[FaultGroup], plain: bool) -> Table:
    rows = [list(fault_data(group).values()) for group in groups]
    if plain:
        return Table(["name", "bot", "kind", "count", "game", "detail"], rows)
    headers = ["Name", "Bot", "Kind", "Count", "First game"]
    notes = [fault_story(group.first, ORGANISER) for group in groups] or ["No faults."]
    return Table(headers, [row[:-1] for row in rows], (0, 1, 2), "Faults", notes)


def fault_story(report: FaultReport, reader: Reader) -> str:
    """Return the fault in words, with the command that shows it again."""
    fault, request = report.fault, report.fault.request
    text = fault_text(fault, reader)
    if report.game is None or fault.hand is None or not (request and report.replayable):
        return text
    words = ["arena", "replay", str(report.game), str(report.source)]
    if request["type"] not in KINDS:
        return f"{text}\nSee its log: {shlex.join(words)} --log"
    words += [*flags_for(request).split(), "--ask", report.bot_path or "BOT"]
    return f"{text}\nSee it again: {shlex.join(words)}"


def history_table(history: Sequence[Rating], plain: bool) -> Table:
    history = sorted(history, key=lambda rating: rating.name)
    if plain:
        return Table(
            Rating.__struct_fields__, [list(to_builtins(rating).values()) for rating in history]
        )
    rows: list[list[Cell]] = [
        [
            rating.name,
            rating.revision,
            dated(rating.date),
            rating.games,
            *(round(elo) for elo in astuple(rating)[-3:]),
        ]
        for rating in history
    ]
    headers = ["Name", "Version", "Date", "Games", "Elo", "Low", "High"]
    return Table(headers, rows, (0, 2), "History", [] if rows else ["Only a ladder keeps one."])


def round_name(number: int, ties: Sequence[Tie], is_knockout: bool) -> str:
    finals = {1: "Final", 2: "Semi-finals", 4: "Quarter-finals"} if is_knockout else {}
    return finals.get(len(ties), f"Round {number}")


def tie_data(number: int, tie: Tie) -> dict[str, Any]:
    return {
        "round": number,
        "first": tie.first.name,
        "second": tie.second and tie.second.name,
        "first_points": tie.points and tie.points[0],
        "second_points": tie.points and tie.points[1],
        "winner": tie.winner and tie.winner.name,
        "decided_by": tie.decided_by or None,
    }


def rounds_data(rounds: Sequence[Sequence[Tie]], is_knockout: bool) -> dict[str, Any]:
    ties = [tie_data(number, tie) for number, in_round in enumerate(rounds, 1) for tie in in_round]
    if not is_knockout:
        return {"rounds": ties}
    places = {name: finish.place for name, finish in finishes(rounds).items()}
    return {"bracket": ties, "champion": champion(rounds), "places": places}


def rounds_table(rounds: Sequence[Sequence[Tie]], is_knockout: bool) -> Table:
    rows: list[list[Cell]] = []
    for number, ties in enumerate(rounds, 1):
        for tie in ties:
            score = f"{tie.points[0]:g}-{tie.points[1]:g}" if tie.points else ""
            winner = tie.winner.name if tie.winner else "drawn" if tie.points else ""
            rows.append(
                [
                    round_name(number, ties, is_knockout) if tie is ties[0] else "",
                    tie.first.name,
                    tie.second.name if tie.second else "(bye)",
                    score,
                    f"{winner} (by {tie.decided_by})" if tie.decided_by else winner,
                ]
            )
    champion_name = champion(rounds) if is_knockout else None
    notes = [f"Champion: {champion_name}"] if champion_name else []
    headers = ["", "Entrant", "Against", "Games", "Winner"]
    return Table(headers, rows, (0, 1, 2, 4), "Bracket" if is_knockout else "Rounds", notes)


def champion(rounds: Sequence[Sequence[Tie]]) -> str | None:
    final = rounds[-1] if rounds else ()
    return final[0].winner.name if len(final) == 1 and final[0].winner else None
