"""The standings. Their fields are the public JSON."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from msgspec import Struct

from arena.errors import InputError
from arena.ratings.contests import Contests
from arena.ratings.fit import Ratings, fit
from arena.results.outcomes import FORFEIT, Outcomes, contests_in, outcome_of
from arena.results.sources import Sources
from arena.results.store.setup import Setup, Unranked
from arena.text import suggest

# The fit's memory is quadratic in the entrants. This is two full tournaments read together.
MAX_RATED = 2000


@dataclass
class Standing:
    """`margin` is the mean lead over the other teams, in games that were played out. It is a
    dataclass so that pandas can take a list of them."""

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


class Standings(Struct):
    """`waiting` are the entrants with no game yet. Groups count from 1 and have never met."""

    tournament: str
    games: int
    standings: list[Standing]
    groups: int
    anchor: str | None
    sandbox: Literal["on", "off", "partly"] | None
    unranked: list[Unranked]
    waiting: list[str]


def standings_of(
    sources: Sources, outcomes: Outcomes | None = None, anchor: str | None = None
) -> Standings:
    """`anchor` overrides the tournament's own."""
    outcomes = outcomes or sources.outcomes()
    counts = _count_games(outcomes)
    names = sorted(counts)
    if len(names) > MAX_RATED:
        raise InputError(f"There are over {MAX_RATED:,} entrants, which is the limit.")
    if anchor is not None and anchor not in counts:
        raise InputError(f"The anchor, {anchor}, has played no game. {suggest(anchor, names)}")
    anchor = anchor or next((s.anchor for s in sources.setups if s.anchor in counts), None)
    rows = _rows(names, counts, outcomes, anchor) if names else []
    return Standings(
        tournament=sources.name,
        games=sum(times for _, _, times in outcomes.games()),
        standings=rows,
        groups=len({row.group for row in rows}),
        anchor=anchor,
        sandbox=_sandbox(outcomes.sandboxed),
        unranked=[each for s in sources.setups for each in s.unranked if each.name not in counts],
        waiting=_waiting(sources.setups, counts),
    )


def rate(names: Sequence[str], outcomes: Outcomes, anchor: str | None = None) -> Ratings:
    index = {name: number for number, name in enumerate(names)}
    contests = Contests.of(
        (
            [
                ([index[n] for n in sides[one]], [index[n] for n in sides[other]], score)
                for sides, result in games
                for one, other, score in contests_in(result)
            ],
            times,
        )
        for games, times in outcomes.sets.items()
    )
    return fit(len(names), contests, index[anchor] if anchor else None)


def _count_games(outcomes: Outcomes) -> dict[str, Counter[str]]:
    """A win is first place alone, and a draw is a share of it."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for sides, result, times in outcomes.games():
        for side, place in zip(sides, result, strict=True):
            outcome = outcome_of(place, result)
            for name in side:
                counts[name][outcome] += times
                counts[name]["forfeits"] += times * (place == FORFEIT)
    return dict(counts)


def _margins(outcomes: Outcomes) -> dict[str, float]:
    leads: dict[str, float] = defaultdict(float)
    played: Counter[str] = Counter()
    for sides, (*totals, games) in outcomes.margins.items():
        for side, total in zip(sides, totals, strict=True):
            for name in side:
                leads[name] += total - (sum(totals) - total) / (len(sides) - 1)
                played[name] += games
    return {name: round(lead / played[name], 1) for name, lead in leads.items()}


def _rows(
    names: list[str], counts: dict[str, Counter[str]], outcomes: Outcomes, anchor: str | None
) -> list[Standing]:
    ratings, margins = rate(names, outcomes, anchor), _margins(outcomes)
    group = ratings.group.tolist()
    order = sorted(range(len(names)), key=lambda n: (group[n], -round(float(ratings.elo[n]), 4)))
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
        count = counts[names[number]]
        rows.append(
            Standing(
                rank=rows[-1].rank if tied and not first_in_group else place,
                name=names[number],
                elo=round(elo, 1),
                elo_low=round(elo - error, 1),
                elo_high=round(elo + error, 1),
                games=count["wins"] + count["draws"] + count["losses"],
                wins=count["wins"],
                draws=count["draws"],
                losses=count["losses"],
                forfeits=count["forfeits"],
                margin=margins.get(names[number]),
                record=_record(ratings, number),
                group=group[number] + 1,
                separated_from_next=separated,
            )
        )
    return rows


def _record(ratings: Ratings, number: int) -> Literal["unbeaten", "winless"] | None:
    return (
        "unbeaten" if ratings.unbeaten[number] else "winless" if ratings.winless[number] else None
    )


def _sandbox(modes: set[bool]) -> Literal["on", "off", "partly"] | None:
    return None if not modes else "partly" if len(modes) > 1 else "on" if True in modes else "off"


def _waiting(setups: Sequence[Setup], counts: dict[str, Counter[str]]) -> list[str]:
    names = dict.fromkeys(entrant.name for setup in setups for entrant in setup.entrants)
    return [name for name in names if name not in counts]
