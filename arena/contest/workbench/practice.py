"""A request for practice games, and what has come of it."""

from typing import Any, Literal

from msgspec import Struct

from arena.contest.workbench.messages import Findings, Played, Progress
from arena.views.privacy import Reader, practice_reader
from arena.views.tables.table import Table


class Practice(Struct):
    """A request for practice games, and their results so far.

    A practice belongs to the `people` who were its contestant when it was asked for, so it follows
    a rename, and never passes to a later holder of the name. `bot` says what played as `name`.
    """

    id: int
    name: str
    people: frozenset[int]
    asked: float
    bot: str
    against: str
    games: int
    own_bots: tuple[str, ...]
    samples: tuple[str, ...]
    is_over: bool = False
    played: list[Played] = []
    error: str = ""
    fault: str = ""
    note: str = ""
    points: Table | None = None
    to_review: frozenset[int] = frozenset()
    findings: Findings | None = None
    review_error: str = ""

    @property
    def reader(self) -> Reader:
        return practice_reader(self.own_bots, self.samples)

    def tally(self, result: Literal["won", "drawn", "lost"]) -> int:
        return sum(played.result == result for played in self.played)

    def game(self, number: int) -> Played | None:
        return next((played for played in self.played if played.game == number), None)

    @property
    def reviewed(self) -> frozenset[int]:
        return frozenset(self.findings.games if self.findings else ())

    @property
    def awaits_review(self) -> bool:
        return not (self.review_error or self.to_review <= self.reviewed)

    def hear(self, progress: Progress) -> None:
        if progress.played:
            self.played = sorted([*self.played, progress.played], key=lambda played: played.game)
        if progress.note not in self.note:
            self.note = f"{self.note} {progress.note}".strip()
        self.error = self.error or progress.error
        self.fault = self.fault or progress.fault
        self.points = progress.points or self.points


class Question(Struct):
    """A decision that has been put to a draft. In the end it has an `answer` or an `error`."""

    practice: int
    game: int
    move: int
    answer: dict[str, Any] | None = None
    error: str = ""

    def hear(self, progress: Progress) -> None:
        self.answer = progress.answer or self.answer
        self.error = self.error or progress.error
