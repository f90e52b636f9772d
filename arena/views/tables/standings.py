"""The table of standings, with its legend and its caveats."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import astuple, fields
from typing import NamedTuple

from arena.bots.packages.left_out import left_out_text
from arena.results.store.setup import Unranked
from arena.results.tables.standings import Standing, Standings
from arena.text import count, listing, shorten
from arena.tournament.formats.base import Tie
from arena.tournament.formats.knockout import finishes
from arena.views.faults import ORGANISER, reason_text
from arena.views.tables.details import round_name
from arena.views.tables.table import Cell, Table

# An interval of more Elo than this says nothing, since no field is so spread out.
_USELESS_WIDTH = 3000
MARGIN_LEGEND = "Margin: mean lead in points."


def standings_data(standings: Standings) -> Table:
    """Return the table for CSV, which has the JSON's fields as they are."""
    rows = [
        [" ".join(cell) if isinstance(cell, list) else cell for cell in astuple(row)]
        for row in standings.standings
    ]
    return Table([field.name for field in fields(Standing)], rows)


class Placed(NamedTuple):
    """A row as it is shown. An entrant that is still in a knockout has no `place`."""

    place: int | None
    row: Standing
    remark: str


def placings(standings: Standings, bracket: Sequence[Sequence[Tie]] = ()) -> list[Placed]:
    """Return the rows in order of rating, or in a knockout, of how far each entrant got."""
    if not bracket:
        return [Placed(row.rank, row, _remark(row)) for row in standings.standings]
    found, ended = [], finishes(bracket)
    for row in standings.standings:
        place, lost_in = ended.get(row.name, (None, None))
        remark = "champion" if place else "still in"
        if lost_in:
            stage = round_name(lost_in, bracket[lost_in - 1], is_knockout=True).lower()
            remark = f"lost in {'' if stage.startswith('round') else 'the '}{stage}"
        found.append(Placed(place, row, remark))
    return sorted(found, key=lambda placed: placed.place or 0)


def standings_table(
    standings: Standings, bracket: Sequence[Sequence[Tie]] = (), teams: int = 2
) -> Table:
    rows: list[list[Cell]] = [
        [
            place,
            row.name,
            f"{row.elo:.0f}",
            interval(row),
            row.games,
            row.wins,
            row.draws,
            row.losses,
            row.forfeits,
            None if row.margin is None else f"{round(row.margin):+d}",
            *([row.group] if standings.groups > 1 else []),
            remark,
        ]
        for place, row, remark in placings(standings, bracket)
    ]
    headers = ["#", "Name", "Elo", "95%", "Games", "Won", "Drawn", "Lost", "Forfeits"]
    headers += ["Margin/game", *(["Group"] if standings.groups > 1 else []), ""]
    title = f"{standings.tournament}: {count(standings.games, 'game')}"
    notes = [f"{legend(standings, teams)} {MARGIN_LEGEND}"] if rows else []
    notes += caveats(standings, bool(bracket))
    notes += [f"Not ranked: {entrant.name}: {_gist(entrant)}" for entrant in standings.unranked]
    return Table(headers, rows, (1, len(headers) - 1), title, notes)


def _gist(unranked: Unranked) -> str:
    first, more, _ = reason_text(unranked, ORGANISER).partition("\n")
    return f"{first} `arena check` shows why." if more else first


def has_too_few_games(row: Standing) -> bool:
    return row.elo_high - row.elo_low > _USELESS_WIDTH


def interval(row: Standing) -> str:
    """Write a rating's interval. An unbeaten or winless entrant has only its nearer bound."""
    if row.elo_low == row.elo_high:
        return "anchor"
    if has_too_few_games(row):
        return "too few games"
    if row.record == "unbeaten":
        return f"over {row.elo_low:.0f}"
    if row.record == "winless":
        return f"under {row.elo_high:.0f}"
    return f"{row.elo_low:.0f} to {row.elo_high:.0f}"


def _remark(row: Standing) -> str:
    closeness = "~ next" if row.separated_from_next is False else ""
    return ", ".join(filter(None, [row.record, closeness]))


def legend(standings: Standings, teams: int) -> str:
    """Return what the ratings mean, at a table of that many `teams`."""
    lead = "wins 64%" if teams == 2 else "finishes ahead in 64%"
    return f"Elo: {_centre(standings)}, 100 more {lead}. 95%: its likely range."


def _centre(standings: Standings) -> str:
    """Say what is rated 1500. The fit leaves the unbeaten and the winless out of a group's average,
    if two others remain."""
    if standings.anchor:
        return f"{standings.anchor} is 1500"
    rows = standings.standings
    others = Counter(row.group for row in rows if not row.record)
    left_out = sorted({f"the {row.record}" for row in rows if row.record and others[row.group] > 1})
    return f"1500 is the average without {listing(left_out)}" if left_out else "1500 is average"


def groups_caveat(standings: Standings) -> list[str]:
    if standings.groups <= 1:
        return []
    return [
        f"The {standings.groups} groups have never met, so ratings and ranks compare only within "
        "a group."
    ]


def caveats(standings: Standings, is_knockout: bool = False) -> list[str]:
    notes = []
    if is_knockout:
        notes.append("Places are by how far each got. Elo comes from the games, and may differ.")
    elif any(row.separated_from_next is False for row in standings.standings):
        notes.append("~ next: not yet separated from the next entrant. More games may settle it.")
    notes += groups_caveat(standings)
    notes += [
        f"{row.name}: {left_out_text(row.left_out)}" for row in standings.standings if row.left_out
    ]
    if standings.waiting:
        notes.append(f"No games yet: {shorten(listing(standings.waiting), 500)}.")
    if standings.sandbox == "partly":
        notes.append("Some of these games were played without the sandbox.")
    return notes
