"""Reading and changing a ledger. The site and the organiser's commands may do so at once.

An upload is accepted once its row is committed, and its file is on the disk before that.
"""

import hashlib
import os
import re
import secrets
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from arena.check.steps import Step
from arena.contest.ledger.contents import Contents, Contestant, Facts, Upload
from arena.contest.ledger.database import FILE, RESTORE, make_ready, transaction
from arena.course.people import Person
from arena.errors import InputError
from arena.results.paths import site_folder_of
from arena.results.store.rows import as_json
from arena.system import system


class Deed(NamedTuple):
    time: datetime
    who: str
    what: str


class Ledger:
    def __init__(self, results: Path) -> None:
        self.results = results
        self.folder = site_folder_of(results)
        self.path = self.folder / FILE
        self._contents: Contents | None = None
        make_ready(results)
        self._refuse_if_behind(self.read())

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_contents": None}

    def _refuse_if_behind(self, contents: Contents) -> None:
        # A kill between storing a file and its row leaves one folder that the ledger doesn't know.
        last = max((upload.id for upload in contents.uploads), default=0)
        unknown = [number for number in _stored_ids(self.folder) if number > last]
        allowed = 1 if contents.contestants else 0
        if len(unknown) > allowed:
            raise InputError(
                f"{self.path} knows nothing of upload {min(unknown)}, which is in "
                f"{self.folder / 'uploads'}. It has been emptied, or is an older copy. {RESTORE}"
            )

    def read(self) -> Contents:
        with transaction(self.path) as db:
            return self._read(db)

    def copy(self) -> tuple[Contents, bytes]:
        """Return the contents and the whole file, as they stand at one moment."""
        with transaction(self.path) as db:
            return self._read(db), db.serialize()

    def _read(self, db: sqlite3.Connection) -> Contents:
        if not (found := db.execute("SELECT changes FROM site").fetchall()):
            raise sqlite3.DatabaseError("it has been emptied")
        if (contents := self._contents) is None or contents.changes != found[0][0]:
            self._contents = contents = _load(db)
        return contents

    @contextmanager
    def changing(self) -> Iterator["Change"]:
        """Yield a `Change`. It is made whole or not at all, with no other change between."""
        with transaction(self.path, to_write=True) as db:
            yield Change(db, self.folder, self._read(db))
            if db.total_changes:
                db.execute("UPDATE site SET changes = changes + 1")

    def person_with(self, token: str) -> Person | None:
        contents = self.read()
        return contents.people.get(contents.tokens.get(digest_of(token), 0))

    def holder(self, token: str) -> str | None:
        """Return the contestant that a token uploads for."""
        return person.entrant if (person := self.person_with(token)) else None

    def path_of(self, upload: Upload) -> Path:
        sent_as = (self._contents or self.read()).sent_as.get(upload.id, upload.name)
        return _folder_of(self.folder.absolute(), upload.id, sent_as) / upload.file

    def uploads_of(self, name: str, most: int) -> list[Upload]:
        """Return up to `most` of a contestant's uploads, with their reports, the newest first."""
        return self.in_full([u for u in reversed(self.read().uploads) if u.name == name][:most])

    def upload_of(self, name: str, upload_id: int) -> Upload | None:
        found = [u for u in self.read().uploads if u.id == upload_id and u.name == name]
        return next(iter(self.in_full(found)), None)

    def in_full(self, uploads: Sequence[Upload]) -> list[Upload]:
        """Return the uploads with their check reports, and as they stand now."""
        full = []
        with transaction(self.path) as db:
            contents = self._read(db)
            for upload in uploads:
                query = "SELECT state, steps FROM uploads WHERE id = ?"
                ((state, steps),) = db.execute(query, (upload.id,))
                playing = contents.playing.get(upload.name)
                full.append(
                    replace(
                        upload,
                        state=state,
                        steps=msgspec.json.decode(steps, type=list[Step]),
                        playing=bool(playing and playing.id == upload.id),
                        place=contents.places.get(upload.id),
                        held=upload.id in contents.troubles,
                    )
                )
        return full

    def deeds(self, most: int = -1, after: int = 0) -> list[Deed]:
        """Return up to `most` lines of the log, newest first, without its first `after` lines."""
        query = "SELECT time, who, what FROM log WHERE id > ? ORDER BY id DESC LIMIT ?"
        with transaction(self.path) as db:
            rows = db.execute(query, (after, most))
            return [Deed(_moment(time), who, what) for time, who, what in rows]


class Change:
    """A transaction that changes the ledger. `contents` are as they were before it began."""

    def __init__(self, db: sqlite3.Connection, folder: Path, contents: Contents) -> None:
        self.contents = contents
        self._facts = contents.facts
        self._db = db
        self._folder = folder

    def log(self, who: str, what: str) -> str:
        self._db.execute("INSERT INTO log VALUES (NULL, ?, ?, ?)", (_now(), who, what))
        return what

    def set_facts(self, **facts: Any) -> None:
        if (changed := replace(self._facts, **facts)) != self._facts:
            self._facts = changed
            self._db.execute("UPDATE site SET facts = ?", (as_json(changed),))

    def add_person(self, name: str, entrant: str, row: Mapping[str, str], team: str = "") -> Person:
        query = "INSERT INTO people (name, entrant, roster, team) VALUES ('', '', '{}', '')"
        number = self._db.execute(query).lastrowid or 0
        person = Person(number, name, entrant, dict(row), team)
        self.set_person(person)
        return person

    def set_person(self, person: Person) -> None:
        """Store a person's details, and add their contestant if it is new.

        The last person to leave a contestant takes its draft along, unless their new contestant has
        a draft.
        """
        self._db.execute(
            "UPDATE OR IGNORE drafts SET name = ?2 "
            "WHERE name = (SELECT entrant FROM people WHERE id = ?1) "
            "AND name NOT IN (SELECT entrant FROM people WHERE id != ?1)",
            (person.id, person.entrant),
        )
        self._db.execute("INSERT OR IGNORE INTO contestants (name) VALUES (?)", (person.entrant,))
        self._db.execute(
            "UPDATE people SET name = ?, entrant = ?, roster = ?, team = ? WHERE id = ?",
            (person.name, person.entrant, as_json(person.row), person.team, person.id),
        )

    def remove_person(self, person: Person) -> None:
        self._db.execute("DELETE FROM tokens WHERE person = ?", (person.id,))
        self._db.execute("DELETE FROM people WHERE id = ?", (person.id,))

    def drop_unused_contestants(self) -> None:
        """Forget the contestants with no person and no upload, so that their names are free.

        A draft goes with the last of its people, so that no later holder of the name gets it.
        """
        self._db.execute("DELETE FROM drafts WHERE name NOT IN (SELECT entrant FROM people)")
        unused = "name NOT IN (SELECT entrant FROM people UNION SELECT name FROM uploads)"
        query = f"SELECT name FROM contestants WHERE {unused}"
        gone = {name for (name,) in self._db.execute(query).fetchall()}
        self._db.execute(f"DELETE FROM contestants WHERE {unused}")
        self.set_facts(removals={n: r for n, r in self._facts.removals.items() if n not in gone})

    def add_token(self, person: Person) -> str:
        """Return a new token for a person. Their other tokens still work."""
        token = new_token()
        self._db.execute("INSERT INTO tokens VALUES (?, ?)", (digest_of(token), person.id))
        return token

    def keep_only(self, token: str) -> None:
        """Revoke every other token of the person who holds this one."""
        self._db.execute(
            "DELETE FROM tokens WHERE sha256 != ?1 AND person = "
            "(SELECT person FROM tokens WHERE sha256 = ?1)",
            (digest_of(token),),
        )

    def rename(self, old: str, new: str) -> None:
        """Give a contestant another name, wherever the ledger has it."""
        columns = {"contestants": "name", "uploads": "name", "drafts": "name", "people": "entrant"}
        for table, column in columns.items():
            self._db.execute(f"UPDATE {table} SET {column} = ? WHERE {column} = ?", (new, old))

        def renamed(name: str) -> str:
            return new if name == old else name

        facts, final = self._facts, self._facts.final
        if final:
            finalists = tuple(
                replace(finalist, name=renamed(finalist.name)) for finalist in final.finalists
            )
            final = replace(final, finalists=finalists, pending=tuple(map(renamed, final.pending)))
        removals = {renamed(name): removal for name, removal in facts.removals.items()}
        self.set_facts(final=final, removals=removals, renames=(*facts.renames, (old, new)))

    def set_deadline(self, name: str, closes: datetime) -> None:
        query = "UPDATE contestants SET closes = ? WHERE name = ?"
        self._db.execute(query, (closes.timestamp(), name))

    def add_upload(self, name: str, file: Path, arrived: datetime | None = None) -> Upload:
        """Move a file into the site's folder, and queue it as a contestant's upload.

        The file must have been flushed to the disk. No upload's folder is used twice.
        """
        number = 1 + max([0, *(u.id for u in self.contents.uploads), *_stored_ids(self._folder)])
        query = "INSERT INTO uploads (id, name, sent_as, file, received) VALUES (?, ?, ?, ?, ?)"
        received = arrived.timestamp() if arrived else _now()
        self._db.execute(query, (number, name, name, file.name, received))
        folder = _folder_of(self._folder, number, name)
        folder.mkdir(parents=True)
        file.rename(folder / file.name)
        flush(folder)
        flush(folder.parent)
        return Upload(number, name, file.name, _moment(received), "queued")

    def begin_check(self, upload: Upload) -> None:
        self._db.execute("UPDATE uploads SET state = 'checking' WHERE id = ?", (upload.id,))

    def end_check(self, upload: Upload, steps: Sequence[Step]) -> None:
        state = "failed" if any(step.status == "failed" for step in steps) else "passed"
        query = "UPDATE uploads SET state = ?, steps = ?, checked = ?, trouble = NULL WHERE id = ?"
        self._db.execute(query, (state, as_json(steps), _now(), upload.id))

    def queue_again(self, upload: Upload, trouble: str | None = None) -> None:
        query = "UPDATE uploads SET state = 'queued', steps = '[]', trouble = ? WHERE id = ?"
        self._db.execute(query, (trouble, upload.id))


def _load(db: sqlite3.Connection) -> Contents:
    ((changes, facts),) = db.execute("SELECT changes, facts FROM site")
    contestants = {
        name: Contestant(name, closes and _moment(closes))
        for name, closes in db.execute("SELECT name, closes FROM contestants ORDER BY rowid")
    }
    people = {
        number: Person(number, name, entrant, msgspec.json.decode(row), team)
        for number, name, entrant, row, team in db.execute("SELECT * FROM people ORDER BY id")
    }
    rows = db.execute("SELECT id, name, file, received, state FROM uploads ORDER BY id")
    checked = "SELECT name, max(checked) FROM uploads WHERE checked GROUP BY name"
    return Contents(
        changes=changes,
        facts=msgspec.json.decode(facts, type=Facts),
        contestants=contestants,
        people=people,
        tokens=dict(db.execute("SELECT sha256, person FROM tokens")),
        sent_as=dict(db.execute("SELECT id, sent_as FROM uploads")),
        uploads=[
            Upload(n, name, file, _moment(time), state) for n, name, file, time, state in rows
        ],
        troubles=dict(db.execute("SELECT id, trouble FROM uploads WHERE trouble NOT NULL")),
        turns=dict(db.execute(checked)),
    )


def _folder_of(site: Path, upload_id: int, name: str) -> Path:
    return site / "uploads" / f"{upload_id}-{_slug(name)}"


def _slug(name: str) -> str:
    """Spell a name safely for a folder. Stored uploads are found by this, so it must not change."""
    if re.fullmatch("[a-z0-9][a-z0-9_-]{0,39}", name):
        return name
    letters = re.sub("[^a-z0-9]+", "-", name.lower())[:30].strip("-") or "entrant"
    return f"{letters}.{hashlib.sha256(name.encode()).hexdigest()[:12]}"


def _stored_ids(site: Path) -> list[int]:
    names = os.listdir(site / "uploads") if (site / "uploads").is_dir() else []
    prefixes = (name.partition("-")[0] for name in names)
    return [int(prefix) for prefix in prefixes if prefix.isdecimal()]


def flush(path: Path) -> None:
    system.sync_path(path)


def _now() -> float:
    return datetime.now(UTC).timestamp()


def _moment(time: float) -> datetime:
    return datetime.fromtimestamp(time, UTC)


def new_token() -> str:
    return f"arena_{secrets.token_hex(24)}"


def digest_of(token: str) -> str:
    """Return the SHA-256 under which a token is stored.

    A token has 192 random bits, so a slow or salted hash would add nothing.
    """
    return hashlib.sha256(token.strip().encode(errors="replace")).hexdigest()
