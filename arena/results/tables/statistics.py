"""Statistics of each entrant's play. The fields are the public JSON, with null for no data."""

from collections import defaultdict
from collections.abc import Iterable
from operator import add

from msgspec import Struct
from msgspec.structs import astuple

from arena.records.record import Timing
from arena.records.tally import Tally


class Statistics(Struct):
    """An entrant's statistics.

    Points, margin, contracts and bags are the team's. Bids, nils and times are a seat's.
    """

    name: str
    points_per_hand: float | None
    margin_per_hand: float | None
    mean_bid: float | None
    contracts_made: float | None
    bags_per_hand: float | None
    nils_tried: int
    nils_made: int
    opponents_set: float | None
    mean_think_ms: float | None
    worst_think_ms: float | None
    mean_cpu_ms: float | None


def statistics_of(seats: Iterable[tuple[str, Tally, Timing]]) -> dict[str, Statistics]:
    tallies: dict[str, tuple[int, ...]] = defaultdict(lambda: astuple(Tally()))
    timings: dict[str, Timing] = defaultdict(Timing)
    for name, tally, timing in seats:
        tallies[name] = tuple(map(add, tallies[name], astuple(tally)))
        total = timings[name]
        total.decisions += timing.decisions
        total.total_us += timing.total_us
        total.cpu_us += timing.cpu_us
        total.cpu_decisions += timing.cpu_decisions
        total.worst_us = max(total.worst_us, timing.worst_us)
    return {name: _summarise(name, Tally(*sums), timings[name]) for name, sums in tallies.items()}


def _summarise(name: str, tally: Tally, timing: Timing) -> Statistics:
    points = _ratio(tally.points, tally.hands)
    against = _ratio(tally.opponent_points, tally.opponent_hands)
    return Statistics(
        name=name,
        points_per_hand=points,
        margin_per_hand=None if points is None or against is None else round(points - against, 4),
        mean_bid=_ratio(tally.bid, tally.hands),
        contracts_made=_ratio(tally.contracts_made, tally.contracts),
        bags_per_hand=_ratio(tally.bags, tally.hands),
        nils_tried=tally.nils,
        nils_made=tally.nils_made,
        opponents_set=_ratio(tally.opponents_set, tally.opponent_contracts),
        mean_think_ms=_ratio(timing.total_us / 1000, timing.decisions),
        worst_think_ms=timing.worst_us / 1000 if timing.decisions else None,
        mean_cpu_ms=_ratio(timing.cpu_us / 1000, timing.cpu_decisions),
    )


def _ratio(part: float, whole: int) -> float | None:
    return round(part / whole, 4) if whole else None
