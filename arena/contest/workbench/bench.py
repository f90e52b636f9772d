"""A contestant's actions on a draft: start it, play it, ask it a decision, and upload it."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from arena.contest.contest import Contest
from arena.contest.deadlines import may_upload
from arena.contest.ledger.contents import Upload
from arena.contest.uploads import Intake, Refusal
from arena.contest.workbench.drafts import Draft, Drafts
from arena.contest.workbench.opponents import opponents_of
from arena.contest.workbench.practice import Practice
from arena.contest.workbench.practices import Practices
from arena.contest.workbench.project import MAX_FILE_BYTES, digest_of, text_of
from arena.contest.workbench.starts import from_kit, from_upload, usable_kits
from arena.course.people import Person
from arena.errors import HostError

# The `bot` of a practice that was played by the draft.
DRAFT = "draft"


class Shown(NamedTuple):
    """A draft as its page shows it.

    The `kept` files are not shown. The course's own `added` texts play in place of any with the
    same names.
    """

    version: int
    saved_by: str
    texts: dict[str, str]
    edited: list[str]
    kept: list[str]
    added: dict[str, str]


class Bench:
    def __init__(self, contest: Contest, intake: Intake, practices: Practices) -> None:
        self.drafts = Drafts(contest.ledger)
        self._contest, self._ledger = contest, contest.ledger
        self._intake, self._practices = intake, practices
        self._kits: list[str] | None = None
        self._digests: dict[int, str] = {}

    async def kits(self) -> list[str]:
        if self._kits is None:
            self._kits = await asyncio.to_thread(usable_kits, self._contest.tournament)
        return self._kits

    def shown(self, person: Person) -> Shown:
        if not (draft := self.drafts.of(person.entrant)):
            return Shown(0, "", {}, [], [], {})
        with self.drafts.project(draft) as project:
            texts, names = project.texts(), project.names
        added = {
            name: text
            for name, path in self._contest.tournament.added_files.items()
            if path.stat().st_size <= MAX_FILE_BYTES
            if (text := text_of(name, path.read_bytes())) is not None
        }
        kept = [name for name in names if name not in texts]
        return Shown(draft.version, draft.saved_by, texts, list(draft.edits), kept, added)

    async def state(self, person: Person) -> dict[str, Any]:
        """Return how the draft compares with the entered upload, and what can be done now."""
        name, contents = person.entrant, self._contest.contents
        draft, entered = self.drafts.of(name), contents.playing.get(name)
        uploads = [upload for upload in reversed(contents.uploads) if upload.name == name]
        last = next(iter(self._ledger.in_full(uploads[:1])), None)
        opponents = opponents_of(self._contest, name)
        return {
            "name": name,
            "version": draft.version if draft else 0,
            "entered": entered,
            "is_entered": await self._are_alike(draft, entered),
            "last_upload": last,
            "is_last_upload": await self._are_alike(draft, last),
            "uploads": uploads,
            "removal": contents.removal_of(name),
            "may_upload": may_upload(self._contest.tournament, contents, name),
            "why_no_practice": self._practices.why_closed(name),
            "opponents": [
                (key, opponent.kind) for key, opponent in opponents.items() if key != name
            ],
        }

    async def _are_alike(self, draft: Draft | None, upload: Upload | None) -> bool:
        if not (draft and upload):
            return False
        if upload.id not in self._digests:
            async with self._intake.unpacking:
                with suppress(HostError, OSError):  # the page must go on, and will ask again
                    self._digests[upload.id] = await asyncio.to_thread(self._digest_of, upload)
        return self._digests.get(upload.id) == draft.digest

    def _digest_of(self, upload: Upload) -> str:
        if upload.id in self._digests:  # another request was first
            return self._digests[upload.id]
        try:
            with from_upload(self._ledger.path_of(upload)) as start:
                return digest_of(start.files)
        except Refusal:
            return ""

    async def start(self, person: Person, version: int, kit: str | None, number: int) -> Draft:
        """Begin the draft afresh, from a kit or else from their upload of that number."""
        if kit is not None and kit in await self.kits():
            opening = from_kit(self._contest.tournament.kits[kit])
        elif upload := self._ledger.upload_of(person.entrant, number):
            opening = from_upload(self._ledger.path_of(upload))
        else:
            raise Refusal("wrong", "There is no such kit, and you have no such upload.")

        def start() -> Draft:
            with opening as opened, self._intake.scratch() as scratch:
                return self.drafts.start(person, version, opened, Path(scratch))

        async with self._intake.unpacking:
            return await asyncio.to_thread(start)

    async def zip_into(self, person: Person, folder: Path, version: int | None = None) -> Path:
        name = person.entrant
        draft = self.drafts.of(name) if version is None else self.drafts.at_version(name, version)
        if not draft:
            raise Refusal("wrong", "You have no draft yet.")
        async with self._intake.unpacking:
            return await asyncio.to_thread(self.drafts.zip_into, draft, folder)

    async def enter(self, person: Person, version: int) -> None:
        with self._intake.turn_of(person.entrant), self._intake.scratch() as scratch:
            file = await self.zip_into(person, Path(scratch), version)
            await self._intake.take(person.entrant, file.name, _chunks_of(file), once=True)
        self._contest.refresh()

    async def play(self, person: Person, version: int, against: str, games: int) -> None:
        practices = self._practices
        with practices.request_of(person.entrant), self._intake.scratch() as scratch:
            opponent = practices.opponent(person.entrant, against)
            file = await self.zip_into(person, Path(scratch), version)
            practices.play(person, file, DRAFT, opponent, games)

    async def ask(
        self, person: Person, version: int, practice: Practice, game: int, move: int
    ) -> None:
        with self._practices.request_of(person.entrant), self._intake.scratch() as scratch:
            file = await self.zip_into(person, Path(scratch), version)
            self._practices.ask(person, file, practice, game, move)


async def _chunks_of(path: Path) -> AsyncIterator[bytes]:
    with path.open("rb") as file:
        while chunk := file.read(2**20):
            yield chunk
