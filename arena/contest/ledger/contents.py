"""All that a ledger holds at one moment, less its check reports and its log."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from arena.check.steps import Step
from arena.course.people import Person
from arena.results.store.traits import TRAITS, FormatName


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
    """One who uploads: a person or a team. `closes` is a deadline of their own."""

    name: str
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
    rejudged: tuple[str, ...] = ()
    """Each result of theirs that has been set aside."""


class Final(Struct, frozen=True):
    """Fixed when it begins, whatever the tournament's file says after, but for a panel's entrants.

    The `pending` have joined, changed or come back since it finished, and have yet to play.
    """

    finalists: tuple[Finalist, ...]
    format: FormatName
    games: int
    rounds: int | None
    anchor: str | None
    house: tuple[str, ...]
    is_finished: bool = False
    pending: tuple[str, ...] = ()

    @property
    def takes_late_work(self) -> bool:
        """In a panel entrants never meet, so one can be marked after the others."""
        return TRAITS[self.format].has_house_bots

    def finalist(self, name: str) -> Finalist | None:
        return next((each for each in self.finalists if each.name == name), None)

    def with_finalist(self, finalist: Finalist) -> "Final":
        """Return the final with this one added, or in place of its namesake, and due to play."""
        finalists = {each.name: each for each in (*self.finalists, finalist)}
        pending = dict.fromkeys((*self.pending, finalist.name)) if self.is_finished else ()
        return replace(self, finalists=tuple(finalists.values()), pending=tuple(pending))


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
    allows_practice: bool = True
    renames: tuple[tuple[str, str], ...] = ()
    """Each old name and its new one, in order. The results files follow this."""
    address: str = ""
    """Where people reach the site, as the organiser gave it."""
    served_at: str = ""


@dataclass(frozen=True)
class Contents:
    """`changes` rises with each. `troubles` say why uploads are held, and `turns` when each
    contestant last had one checked. `tokens` give the person for each token's SHA-256, and
    `sent_as` the name under which each upload was sent."""

    changes: int
    facts: Facts
    contestants: dict[str, Contestant]
    people: dict[int, Person]
    tokens: dict[str, int]
    uploads: list[Upload]
    sent_as: dict[int, str]
    troubles: dict[int, str]
    turns: dict[str, float]

    @cached_property
    def members(self) -> dict[str, list[Person]]:
        """Each contestant's people. One whose people have all been removed is left out."""
        members: dict[str, list[Person]] = {}
        for person in self.people.values():
            members.setdefault(person.entrant, []).append(person)
        return members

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

    @property
    def checks_uploads(self) -> bool:
        return not self.facts.final or self.facts.final.takes_late_work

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
