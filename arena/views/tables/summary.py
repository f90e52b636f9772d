"""The summary that `run` and `standings` print, in any of the four formats."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

import msgspec

from arena.results.sources import Sources
from arena.results.store.reader import Results, open_results
from arena.results.tables.crosstable import crosstable_of
from arena.results.tables.faults import fault_groups
from arena.results.tables.standings import standings_from, standings_of
from arena.results.tables.statistics import statistics_of
from arena.results.tables.totals import Totals
from arena.tournament.formats import format_of
from arena.tournament.formats.base import Tie
from arena.views.tables import details
from arena.views.tables.standings import standings_data, standings_table
from arena.views.tables.table import OutputFormat, as_json, render


def summary(
    sources: Sources, format: OutputFormat, extras: Collection[str] = (), anchor: str | None = None
) -> str:
    """Return the standings, with any `extras` of `crosstable`, `stats`, `faults` and `history`."""
    plain = format == "csv"
    outcomes = sources.outcomes()
    totals = Totals(outcomes)
    standings = standings_from(outcomes, totals, sources.setups, sources.name, anchor)
    names = [row.name for row in standings.standings]
    data: dict[str, Any] = msgspec.to_builtins(standings)
    rounds = [] if plain else rounds_of(sources)
    is_knockout = bool(rounds) and sources.setups[0].traits.eliminates
    bracket = rounds if is_knockout else []
    teams = outcomes.most_teams
    tables = [standings_data(standings) if plain else standings_table(standings, bracket, teams)]

    if rounds:
        data |= details.rounds_data(rounds, is_knockout)
        tables.append(details.rounds_table(rounds, is_knockout))
    if "crosstable" in extras:
        data["crosstable"] = crosstable = crosstable_of(totals)
        tables.append(details.crosstable_table(crosstable, names, plain, teams))
    if "stats" in extras:
        found = statistics_of(sources.seats())
        data["stats"] = statistics = [found[name] for name in names if name in found]
        tables.append(details.statistics_table(statistics, plain))
    if "faults" in extras:
        groups = fault_groups(sources.faults())
        data["faults"] = [details.fault_data(group) for group in groups]
        tables.append(details.faults_table(groups, plain))
    if "history" in extras:
        data["history"] = history = list(sources.history())
        tables.append(details.history_table(history, plain))

    if format == "json":
        return as_json(data)
    return "\n".join(render(table, format) for table in tables)


def draw_standings(path: Path | None, sources: Sources, anchor: str | None = None) -> None:
    if path:
        from arena.views.figures import draw_ratings  # `standings` must start quickly

        draw_ratings(path, standings_of(sources, anchor))


def rounds_of(sources: Sources) -> list[list[Tie]]:
    """Return the rounds of a Swiss or a knockout, if its results file is the only source."""
    if len(sources.databases) != 1 or sources.exports:
        return []
    with open_results(sources.databases[0]) as results:
        return rounds_in(results)


def rounds_in(results: Results) -> list[list[Tie]]:
    setup = results.setup
    return list(format_of(setup, results.terms.layout).rounds(results)) if setup.entrants else []
