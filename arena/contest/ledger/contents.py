"""The contents of a ledger at one moment, apart from its check reports and its log."""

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
    """An upload, and how far its check has got. The fields are the API's JSON.

    `playing` marks a contestant's latest upload that passed. `place` counts from 1 in the queue. An
    upload that is `held` waits for the organiser to mend the site.
    """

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
    """A person or a team that may upload. `closes` is a deadline of their own."""

    name: str
    closes: datetime | None


class Removal(Struct, frozen=True):
    """A withdrawal or a disqualification.

    A contestant who was withdrawn is entered again by any upload after their `last_upload`.
    """

    how: Literal["withdrawn", "disqualified"]
    reason: str
    last_upload: int


class Finalist(Struct, frozen=True):
    """A bot in the final.

    `path` is within the site's folder. Without a path, the bot is found in the tournament by its
    name. If the bot is broken, the final waits for it only if it `is_required`.
    """

    name: str
    path: str | None
    is_required: bool
    args: tuple[str, ...] = ()
    env: dict[str, str] = {}
    outputs: tuple[str, ...] = ()
    rejudged: tuple[str, ...] = ()
    """The finalist's results that have been set aside."""


class Final(Struct, frozen=True):
    """The final's entrants and format.

    They are fixed when the final begins, whatever the tournament's file says after that, though a
    panel's entrants may still change. The `pending` have joined, changed or come back since the
    final finished, and have yet to play.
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
        """Whether this is a panel, whose entrants never meet and so can be marked at any time."""
        return TRAITS[self.format].has_house_bots

    def finalist(self, name: str) -> Finalist | None:
        return next((finalist for finalist in self.finalists if finalist.name == name), None)

    def with_finalist(self, finalist: Finalist) -> "Final":
        """Return the final with this finalist due to play, in place of any namesake."""
        finalists = {old.name: old for old in self.finalists} | {finalist.name: finalist}
        pending = dict.fromkeys((*self.pending, finalist.name)) if self.is_finished else ()
        return replace(self, finalists=tuple(finalists.values()), pending=tuple(pending))


class Facts(Struct, frozen=True):
    """The facts about the site as a whole.

    `moved_to` is the deadline, for as long as the tournament's file still has `moved_from`. A panel
    that `is_published` shows its entrants to everyone.
    """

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
    """The renames in order, as an old name and a new one. The results files follow this list."""
    address: str = ""
    """Where people reach the site, as the organiser gave it."""
    served_at: str = ""
    served_file_sha256: str = ""
    """The digest of the tournament's file, as it was when the site last started."""


@dataclass(frozen=True)
class Contents:
    """A snapshot of a ledger.

    `changes` rises with each change. `troubles` say why uploads are held, and `turns` when each
    contestant last had an upload checked. `tokens` give the person for each token's SHA-256, and
    `sent_as` the name under which each upload was sent.
    """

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
        """The people of each contestant. A contestant with no people left is not listed."""
        members: dict[str, list[Person]] = {}
        for person in self.people.values():
            members.setdefault(person.entrant, []).append(person)
        return members

    @cached_property
    def latest(self) -> dict[str, Upload]:
        return {upload.name: upload for upload in self.uploads}

    @cached_property
    def last_good(self) -> dict[str, Upload]:
        """The latest upload that passed for each contestant, in the order of first entry."""
        passed = {upload.name: upload for upload in self.uploads if upload.state == "passed"}
        return {name: passed[name] for name in self.latest if name in passed}

    @cached_property
    def playing(self) -> dict[str, Upload]:
        return {name: upload for name, upload in self.last_good.items() if self._counts(upload)}

    @cached_property
    def replaced(self) -> list[Upload]:
        """The uploads whose files may be pruned: not anyone's latest, latest good, or waiting."""
        kept = {upload.id for upload in (*self.latest.values(), *self.last_good.values())}
        return [
            upload for upload in self.uploads if upload.id not in kept and not upload.is_waiting
        ]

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
        """The uploads that await a check, in order.

        Contestants take turns, so that one with slow builds can't hold up the rest.
        """
        seen: Counter[str] = Counter()

        def turn(upload: Upload) -> tuple[int, float, int]:
            seen[upload.name] += 1
            return seen[upload.name], self.turns.get(upload.name, 0), upload.id

        return sorted((u for u in self.uploads if u.is_waiting and self._counts(u)), key=turn)

    @cached_property
    def places(self) -> dict[int, int]:
        queued = (upload.id for upload in self.queue if upload.state == "queued")
        return {number: place for place, number in enumerate(queued, 1)}

    @cached_property
    def awaited(self) -> list[Upload]:
        """The uploads in the queue that would play if they passed."""
        good = self.last_good
        return [u for u in self.queue if u.name not in good or u.id > good[u.name].id]
