"""All that a ledger holds at one moment, less its check reports and its log."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Literal

from msgspec import Struct

from arena.check.steps import Step
from arena.results.store.setup import FormatName


class Upload(Struct, frozen=True):
    """The fields are the API's JSON. `playing` marks a contestant's latest that passed. `place`
    counts from 1 in the queue. One that is `held` waits for the organiser to mend the site."""

    id: int
    name: str
    file: str
    received: datetime
    state: Literal["queued", "checking", "passed", "failed"]
    steps: list[Step] = []
    playing: bool = False
    place: int | None = None
    held: bool = False

    @property
    def is_waiting(self) -> bool:
        return self.state in ("queued", "checking")


class Contestant(Struct, frozen=True):
    """`roster` is their row of it. `closes` is a deadline of their own."""

    name: str
    token_sha256: str
    roster: dict[str, str]
    closes: datetime | None


class Removal(Struct, frozen=True):
    """An upload after the `last_upload` of one who has withdrawn enters them again."""

    how: Literal["withdrawn", "disqualified"]
    reason: str
    last_upload: int


class Finalist(Struct, frozen=True):
    """`path` is within the site's folder. Without one, it is found in the tournament by its name.
    The final waits for one that `is_required`, and goes on without another that is broken."""

    name: str
    path: str | None
    is_required: bool
    args: tuple[str, ...] = ()
    env: dict[str, str] = {}
    outputs: tuple[str, ...] = ()


class Final(Struct, frozen=True):
    """Fixed when it begins, whatever the tournament's file says after."""

    finalists: tuple[Finalist, ...]
    format: FormatName
    games: int
    rounds: int | None
    anchor: str | None
    house: tuple[str, ...]
    is_finished: bool = False


class Facts(Struct, frozen=True):
    """Of the site as a whole. `moved_to` is the deadline, for as long as the tournament's file
    still has `moved_from`. A panel that `is_published` shows its entrants to everyone."""

    site: str = ""
    seed_sha256: str | None = None
    final_seed_sha256: str | None = None
    final: Final | None = None
    moved_to: datetime | None = None
    moved_from: datetime | None = None
    organiser_sha256: str | None = None
    join_code: str | None = None
    removals: dict[str, Removal] = {}
    is_published: bool = False


@dataclass(frozen=True)
class Contents:
    """`changes` rises with each. `troubles` say why uploads are held, and `turns` when each
    contestant last had one checked."""

    changes: int
    facts: Facts
    contestants: dict[str, Contestant]
    uploads: list[Upload]
    troubles: dict[int, str]
    turns: dict[str, float]

    @cached_property
    def holders(self) -> dict[str, str]:
        return {each.token_sha256: name for name, each in self.contestants.items()}

    @cached_property
    def latest(self) -> dict[str, Upload]:
        return {each.name: each for each in self.uploads}

    @cached_property
    def last_good(self) -> dict[str, Upload]:
        """In the order in which their contestants first entered."""
        passed = {each.name: each for each in self.uploads if each.state == "passed"}
        return {name: passed[name] for name in self.latest if name in passed}

    @cached_property
    def playing(self) -> dict[str, Upload]:
        return {name: each for name, each in self.last_good.items() if self._counts(each)}

    @cached_property
    def replaced(self) -> list[Upload]:
        """Those whose files may be pruned: not anyone's latest, their latest good, or waiting."""
        kept = {each.id for each in (*self.latest.values(), *self.last_good.values())}
        return [each for each in self.uploads if each.id not in kept and not each.is_waiting]

    def removal_of(self, name: str) -> Removal | None:
        return None if name in self.playing else self.facts.removals.get(name)

    def _counts(self, upload: Upload) -> bool:
        removal = self.facts.removals.get(upload.name)
        return not removal or (removal.how == "withdrawn" and upload.id > removal.last_upload)

    @cached_property
    def queue(self) -> list[Upload]:
        """Contestants take turns, so that one with slow builds can't hold up the rest."""
        seen: Counter[str] = Counter()

        def turn(upload: Upload) -> tuple[int, float, int]:
            seen[upload.name] += 1
            return seen[upload.name], self.turns.get(upload.name, 0), upload.id

        return sorted((u for u in self.uploads if u.is_waiting and self._counts(u)), key=turn)

    @cached_property
    def places(self) -> dict[int, int]:
        queued = (each.id for each in self.queue if each.state == "queued")
        return {number: place for place, number in enumerate(queued, 1)}

    @cached_property
    def awaited(self) -> list[Upload]:
        """Those in the queue that would play if they passed."""
        good = self.last_good
        return [u for u in self.queue if u.name not in good or u.id > good[u.name].id]
