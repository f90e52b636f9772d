"""An entrant's private page: its mark, its faults, its habits, its points, and a few replays.

The page names no classmate, so it shows games only against the house bots and the samples.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from arena.course.marks import Marked, Marks
from arena.ratings.marking import Estimate, Won, share_of
from arena.results.store.reader import Results
from arena.results.tables.faults import FaultGroup
from arena.review.findings import Finding
from arena.review.games import games_of
from arena.review.points import Points, points_of
from arena.review.summary import known_habits
from arena.views.html.catalogue import catalogue_of, whole_sets
from arena.views.html.game_list import Line
from arena.views.html.pages import Pages
from arena.views.privacy import Reader
from arena.views.tables.review import points_table

_REPLAYS = 3
# A fair sample of this many tells where the points went to within a point or two.
_GAMES_FOR_POINTS = 60


class Part(NamedTuple):
    """The games against one opponent, and the `points` that they earned, `out_of` so many."""

    opponent: str
    won: Won
    share: Estimate
    points: float | None
    out_of: float | None


class Replay(NamedTuple):
    line: Line
    caption: str


@dataclass
class Details:
    """The parts of a feedback page that come from the entrant's own games."""

    faults: list[FaultGroup]
    habits: list[Finding] | None
    points: Points
    replays: list[Replay]


def feedback_page(
    pages: Pages, marks: Marks, row: Marked, games: Results | None, nameable: Collection[str]
) -> str:
    """Return an entrant's page of feedback.

    `games` are the entrant's own, or None if the reader may not see them. `nameable` are the
    opponents who are not classmates.
    """
    name = row.line.entrant
    details = _details(games, name, pages.reader, nameable) if games and row.standing else None
    replays = details.replays if details else []
    return pages.render(
        "feedback.html",
        name=name,
        row=row,
        scheme=marks.scheme,
        parts_of_mark=list(_parts(row, marks, nameable)),
        details=details,
        points=details and details.points.hands and points_table(name, details.points),
        embedded={
            replay.line.game: pages.game(games, games.record(replay.line.game))
            for replay in replays
            if games and pages.stands_alone
        },
    )


def _parts(row: Marked, marks: Marks, nameable: Collection[str]) -> Iterable[Part]:
    scheme = marks.scheme
    for opponent in (name for name in nameable if name in row.against):
        won = row.against[opponent]
        points = scheme.part(opponent, won).value if scheme else None
        out_of = scheme.points.get(opponent, 0) if scheme else None
        yield Part(opponent, won, share_of(won), points, out_of)
    if others := [won for opponent, won in row.against.items() if opponent not in nameable]:
        won = Won(sum(other.wins for other in others), sum(other.games for other in others))
        yield Part("the other entrants", won, share_of(won), None, None)


def _details(games: Results, name: str, reader: Reader, nameable: Collection[str]) -> Details:
    catalogue = catalogue_of(games, reader)
    shown = (
        game
        for same_deals in whole_sets(games)
        for game in same_deals
        if all(
            entrant.name == name or entrant.name in nameable
            for entrant in game.key.pairing.entrants
        )
    )
    catalogue.offer(shown, games.retired)
    faults = [group for group in catalogue.faults if group.first.entrant == name]
    sample = games_of(games, name)[:_GAMES_FOR_POINTS]
    replays = _replays(catalogue.lines.get(name, []), faults)
    return Details(faults, known_habits(games, name), points_of(games, sample), replays)


def _replays(lines: list[Line], faults: list[FaultGroup]) -> list[Replay]:
    faulty = {group.first.game for group in faults if group.first.fault.hand}
    lost = [line for line in lines if line.result == "lost" and line.lead < 0]
    won = [line for line in lines if line.result == "won"]
    wanted = {
        "Its first fault": next((line for line in lines if line.game in faulty), None),
        "Its worst loss": min(lost, key=lambda line: line.lead, default=None),
        "Its best win": max(won, key=lambda line: line.lead, default=None),
        "Its closest loss": max(lost, key=lambda line: line.lead, default=None),
    }
    chosen: dict[int, Replay] = {}
    for caption, line in wanted.items():
        if line:
            chosen.setdefault(line.game, Replay(line, caption))
    return list(chosen.values())[:_REPLAYS]
