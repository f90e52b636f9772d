"""Single elimination, seeded by the order of entry. The top seeds get any byes."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from arena.records.key import Entrant
from arena.tournament.formats.base import RoundsFormat, Scoreboard, Tie, scores_of

# Identical bots split every duplicate set, so a play-off needs an end.
PLAY_OFF_SETS = 20


class Knockout(RoundsFormat):
    def meetings(self) -> int:
        return len(self.entrants) - 1

    def rounds(self, scores: Scoreboard) -> Iterator[list[Tie]]:
        seeds = [0]
        while len(seeds) < len(self.entrants):  # so that the best two can meet only in the final
            seeds = [rank for seed in seeds for rank in (seed, 2 * len(seeds) - 1 - seed)]
        while len(seeds) > 1:
            pairs = map(sorted, zip(seeds[::2], seeds[1::2], strict=True))
            ties = [self._tie(scores, higher, lower) for higher, lower in pairs]
            # Play-offs go in step, so that their ids don't depend on where a run was cut off.
            due = min((tie.sets for tie in ties if not tie.winner), default=0)
            yield [tie if tie.winner else tie._replace(sets=due) for tie in ties]
            seeds = [self.entrants.index(tie.winner) for tie in ties if tie.winner]
            if len(seeds) < len(ties):
                return

    def _tie(self, scores: Scoreboard, higher: int, lower: int) -> Tie:
        first = self.entrants[higher]
        if lower >= len(self.entrants):
            return Tie(first, None, winner=first)
        second = self.entrants[lower]
        sets, points, margin = 0, 0.0, 0
        for sets, score in enumerate(scores_of(scores, first, second), 1):
            points += score.points
            margin += score.margin
            if sets >= self.sets and (points != sets or sets == self.sets + PLAY_OFF_SETS):
                winner, how = self._decide(first, second, sets, points - sets, margin)
                return Tie(first, second, sets, (points, 2 * sets - points), winner, how)
        return Tie(first, second, max(self.sets, sets + 1))

    def _decide(
        self, first: Entrant, second: Entrant, sets: int, lead: float, margin: int
    ) -> tuple[Entrant, str]:
        if lead:
            return first if lead > 0 else second, "play-off" if sets > self.sets else ""
        if margin:
            return first if margin > 0 else second, "points"
        return first, "seed"


class Finish(NamedTuple):
    """An entrant's final place. `lost_in` counts rounds from 1, and is None for the champion."""

    place: int
    lost_in: int | None = None


def finishes(rounds: Sequence[Sequence[Tie]]) -> dict[str, Finish]:
    """Return the finish of each entrant who is out or has won, the best first.

    Entrants who lost in the same round share a place.
    """
    found = {}
    for number, ties in reversed(list(enumerate(rounds, 1))):
        for tie in ties:
            if tie.winner and len(ties) == 1:
                found[tie.winner.name] = Finish(1)
            if tie.winner and tie.second:
                loser = tie.second if tie.winner == tie.first else tie.first
                found[loser.name] = Finish(len(ties) + 1, number)
    return found
