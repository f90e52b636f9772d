"""Faults, gathered by bot and kind. A broken bot fails one way a thousand times."""

from collections.abc import Iterable
from dataclasses import dataclass

from arena.results.sources import FaultReport


@dataclass
class FaultGroup:
    first: FaultReport
    count: int = 0


def fault_groups(reports: Iterable[FaultReport]) -> list[FaultGroup]:
    groups: dict[tuple[str, str, str], FaultGroup] = {}
    for report in reports:
        key = (report.entrant, report.fault.bot, report.fault.kind)
        groups.setdefault(key, FaultGroup(report)).count += 1
    return [group for _, group in sorted(groups.items())]


def groups_in_play(reports: Iterable[FaultReport]) -> list[FaultGroup]:
    """Return the groups of faults that happened at a table, without the games left unplayed."""
    return [group for group in fault_groups(reports) if group.first.fault.kind != "unplayed"]
