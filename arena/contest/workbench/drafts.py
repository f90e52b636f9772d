"""The contestants' drafts. Each is a row of the ledger, over a zip in the site's `drafts` folder.

Every change names the version that it was made from, and is refused if that is not the latest. So
two tabs, or two members of a team, can't overwrite each other unawares.
"""

import hashlib
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from arena.bots.source.archives import pack
from arena.contest.ledger import Ledger
from arena.contest.ledger.database import transaction
from arena.contest.ledger.ledger import flush
from arena.contest.uploads import Refusal
from arena.contest.workbench.project import Edits, Project, open_project
from arena.contest.workbench.starts import Start
from arena.course.people import Person
from arena.results.store.rows import as_json


class Draft(Struct, frozen=True):
    """A version of a contestant's draft: some `edits` over the zip that `base` names.

    The `stem` and the `folder` of what the draft began as are kept, since they may mark its main
    file.
    """

    version: int
    base: str
    stem: str
    folder: str
    edits: Edits
    digest: str
    saved_by: str


class Drafts:
    """The store of a site's drafts.

    A save does not count as a change of the ledger's contents, which would all be read again.
    """

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._folder = ledger.folder / "drafts"

    def of(self, name: str) -> Draft | None:
        with transaction(self._ledger.path) as db:
            return _draft_in(db, name)

    @contextmanager
    def project(self, draft: Draft) -> Iterator[Project]:
        with open_project(self._folder / draft.base, draft.edits) as project:
            yield project

    def zip_into(self, draft: Draft, folder: Path) -> Path:
        with self.project(draft) as project:
            target = folder / f"{draft.stem}.zip"
            project.write(target, draft.folder)
        return target

    def start(self, person: Person, version: int, start: Start, scratch: Path) -> Draft:
        """Begin a draft from `start`, in place of the one at `version`, which is 0 for none."""
        packed = scratch / "base.zip"
        with packed.open("w+b") as file:
            pack(start.files, file)
            file.seek(0)
            base = f"{hashlib.file_digest(file, 'sha256').hexdigest()}.zip"
        flush(packed)
        with open_project(packed, {}) as project:
            digest = project.digest()
        draft = Draft(version + 1, base, start.stem, start.folder, {}, digest, person.name)
        with self._replacing(person, draft):
            self._folder.mkdir(exist_ok=True)
            packed.replace(self._folder / base)
            flush(self._folder)
        return draft

    def save(self, person: Person, version: int, changes: Edits) -> Draft:
        draft = self.at_version(person.entrant, version)
        with self.project(draft) as project:
            project.edit(changes)
            edits, digest = project.edits, project.digest()
        draft = replace(
            draft, version=version + 1, edits=edits, digest=digest, saved_by=person.name
        )
        with self._replacing(person, draft):
            return draft

    def at_version(self, name: str, version: int) -> Draft:
        """Return the draft, or raise `Refusal` if it is no longer the one that a page shows."""
        if not (draft := self.of(name)) or draft.version != version:
            raise _stale()
        return draft

    @contextmanager
    def _replacing(self, person: Person, draft: Draft) -> Iterator[None]:
        with transaction(self._ledger.path, to_write=True) as db:
            query = "SELECT 1 FROM people WHERE id = ? AND entrant = ?"
            is_still_theirs = db.execute(query, (person.id, person.entrant)).fetchall()
            old = _draft_in(db, person.entrant)
            if not is_still_theirs or (old.version if old else 0) != draft.version - 1:
                raise _stale()
            yield
            row = (person.entrant, as_json(draft))
            db.execute("INSERT OR REPLACE INTO drafts VALUES (?, ?)", row)

    def bases(self) -> list[Path]:
        """List the zips. There is at most one for each upload, and each version of a kit."""
        return sorted(self._folder.glob("*.zip"))

    def prune(self) -> int:
        """Remove the zips that no draft uses, and return how many bytes that freed."""
        with transaction(self._ledger.path, to_write=True) as db:
            used = {
                base for (base,) in db.execute("SELECT json_extract(draft, '$.base') FROM drafts")
            }
            sizes = {path: path.stat().st_size for path in self.bases() if path.name not in used}
            for path in sizes:
                path.unlink()
        return sum(sizes.values())


def _draft_in(db: sqlite3.Connection, name: str) -> Draft | None:
    found = db.execute("SELECT draft FROM drafts WHERE name = ?", (name,)).fetchall()
    return msgspec.json.decode(found[0][0], type=Draft) if found else None


def _stale() -> Refusal:
    return Refusal("stale", "The draft has just been changed in another tab, or by a teammate.")
