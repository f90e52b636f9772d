"""The standings. Their fields are the public JSON."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from msgspec import Struct

from arena.errors import InputError
from arena.ratings.fit import Ratings, fit
from arena.results.outcomes import Outcomes, is_retired
from arena.results.sources import Sources
from arena.results.store.setup import Setup, Unranked
from arena.results.tables.totals import Totals
from arena.text import suggest

# The fit's memory is quadratic in the entrants. This is two full tournaments read together.
MAX_RATED = 2000


@dataclass
class Standing:
    """An entrant's row of the standings.

    `margin` is the mean lead over the other teams, in games that were played out. `left_out` are
    packages that the entrant plays without. This is a dataclass so that pandas can take a list of
    them.
    """

    rank: int
    name: str
    elo: float
    elo_low: float
    elo_high: float
    games: int
    wins: int
    draws: int
    losses: int
    forfeits: int
    margin: float | None
    record: Literal["unbeaten", "winless"] | None
    group: int
    separated_from_next: bool | None
    left_out: list[str]


class Standings(Struct):
    """A tournament's standings.

    `waiting` are the entrants with no game yet. Groups count from 1, and entrants of different
    groups have never met.
    """

    tournament: str
    games: int
    standings: list[Standing]
    groups: int
    anchor: str | None
    sandbox: Literal["on", "off", "partly"] | None
    unranked: list[Unranked]
    waiting: list[str]


def standings_of(sources: Sources, anchor: str | None = None) -> Standings:
    outcomes = sources.outcomes()
    return standings_from(outcomes, Totals(outcomes), sources.setups, sources.name, anchor)


def standings_from(
    outcomes: Outcomes,
    totals: Totals,
    setups: Sequence[Setup],
    tournament: str,
    anchor: str | None = None,
) -> Standings:
    """Rate the entrants, and return the standings. `anchor` overrides the tournament's own.

    Raises InputError if there are too many entrants, or if `anchor` has played no game.
    """
    played = set(totals.current)
    if len(totals.names) > MAX_RATED:
        raise InputError(f"There are over {MAX_RATED:,} entrants, which is the limit.")
    if anchor is not None and anchor not in played:
        hint = suggest(anchor, totals.current)
        raise InputError(f"The anchor, {anchor}, has played no game. {hint}")
    anchor = anchor or next((setup.anchor for setup in setups if setup.anchor in played), None)
    is_ladder = outcomes.is_ladder or any(setup.traits.keeps_old_revisions for setup in setups)
    rows = _rows(outcomes, totals, rate(totals, anchor, is_ladder), setups) if played else []
    entered = dict.fromkeys(entrant.name for setup in setups for entrant in setup.entrants)
    return Standings(
        tournament=tournament,
        games=outcomes.games,
        standings=rows,
        groups=len({row.group for row in rows}),
        anchor=anchor,
        sandbox=_sandbox(set(+outcomes.sandboxed)),
        unranked=[
            entrant for setup in setups for entrant in setup.unranked if entrant.name not in played
        ],
        waiting=[name for name in entered if name not in played],
    )


def rate(totals: Totals, anchor: str | None = None, is_ladder: bool = False) -> Ratings:
    is_current = np.array([not is_retired(name) for name in totals.names])
    number = totals.numbers[anchor] if anchor else None
    return fit(len(totals.names), totals.contests, number, is_current, is_ladder)


def _rows(
    outcomes: Outcomes, totals: Totals, ratings: Ratings, setups: Sequence[Setup]
) -> list[Standing]:
    shown = [totals.numbers[name] for name in totals.current]
    labels = ratings.group.tolist()
    groups = {label: n for n, label in enumerate(dict.fromkeys(labels[n] for n in shown), 1)}
    group = {number: groups[labels[number]] for number in shown}
    order = sorted(shown, key=lambda n: (group[n], -round(float(ratings.elo[n]), 4)))
    rows: list[Standing] = []
    place = 0
    for number, previous, following in zip(order, [None, *order], [*order[1:], None], strict=False):
        first_in_group = previous is None or group[previous] != group[number]
        place = 1 if first_in_group else place + 1
        tied = previous is not None and abs(ratings.elo[previous] - ratings.elo[number]) < 1e-4
        separated = None
        if following is not None and group[following] == group[number]:
            gap, spread = ratings.gap(number, following)
            separated = gap > spread
        elo, error = float(ratings.elo[number]), float(ratings.error[number])
        wins, draws, losses, forfeits = totals.counts[number].tolist()
        left_out = {
            package for setup in setups for package in setup.left_out.get(totals.names[number], ())
        }
        rows.append(
            Standing(
                rank=rows[-1].rank if tied and not first_in_group else place,
                name=totals.names[number],
                elo=round(elo, 1),
                elo_low=round(elo - error, 1),
                elo_high=round(elo + error, 1),
                games=wins + draws + losses,
                wins=wins,
                draws=draws,
                losses=losses,
                forfeits=forfeits,
                margin=outcomes.margin(totals.names[number]),
                record=_record(ratings, number),
                group=group[number],
                separated_from_next=separated,
                left_out=sorted(left_out),
            )
        )
    return rows


def _record(ratings: Ratings, number: int) -> Literal["unbeaten", "winless"] | None:
    if ratings.unbeaten[number]:
        return "unbeaten"
    return "winless" if ratings.winless[number] else None


def _sandbox(modes: set[bool]) -> Literal["on", "off", "partly"] | None:
    if not modes:
        return None
    if len(modes) > 1:
        return "partly"
    return "on" if True in modes else "off"
