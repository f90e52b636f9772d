"""An entrant's list of games, and how a reader sorts and filters it."""

from collections.abc import Container, Sequence
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import urlencode

from arena.records.key import GameKey, Pairing
from arena.results.outcomes import Result, outcome_of

_WORDS = {"losses": "lost", "draws": "drawn", "wins": "won"}
_FROM_WORST = tuple(_WORDS.values())


class Line(NamedTuple):
    """A game from one team's side. `lead` is over the best other team."""

    game: int
    team: int
    result: str
    lead: int
    against: tuple[str, ...]

    @classmethod
    def of(
        cls, game: int, key: GameKey, result: Result, scores: Sequence[int], team: int
    ) -> "Line":
        lead = scores[team] - max(score for other, score in enumerate(scores) if other != team)
        against = _opponents(key.pairing, key.order[team])
        return cls(game, team, _WORDS[outcome_of(result[team], result)], lead, against)

    @property
    def merit(self) -> tuple[int, int]:
        """A sort key, from the worst game to the best. A forfeit is a loss, even from ahead."""
        return _FROM_WORST.index(self.result), self.lead


@lru_cache(maxsize=4096)
def _opponents(pairing: Pairing, own: int) -> tuple[str, ...]:
    return tuple(
        entrant.name
        for number, side in enumerate(pairing.sides)
        if number != own
        for entrant in side
    )


class Choice(NamedTuple):
    """The fields of the list's form. A site applies them here, and a report in `games.js`."""

    order: str = ""
    result: str = ""
    against: str = ""

    @property
    def query(self) -> str:
        return f"?{urlencode(self._asdict())}" if any(self) else ""

    def among(self, lines: Sequence[Line], reviewed: Container[int]) -> list[Line]:
        chosen = [
            line
            for line in lines
            if (
                self.result in ("", line.result)
                or (self.result == "reviewed" and line.game in reviewed)
            )
            and self.against in ("", *line.against)
        ]
        if self.order in ("worst", "best"):
            chosen.sort(key=lambda line: line.merit, reverse=self.order == "best")
        return chosen
