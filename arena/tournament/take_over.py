"""Keeping the games that earlier formats stored, where the same file still plays.

Their fingerprints saw less of a bot than today's do. None covered the versions of its packages.
Format 1 missed the files that its table names, and formats 2 and 3 missed some of them. Format 1
also named a hand-in after its file, and not its student. Such a revision is taken over, once, by
the bot that it stood for.
"""

import filecmp
import hashlib
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations, islice
from pathlib import Path

import msgspec
from msgspec.structs import replace

from arena.bots.bot import Bot, admit
from arena.bots.field import Field
from arena.bots.source.entry import Entry
from arena.bots.source.fingerprint import of_bot
from arena.bots.source.snapshot import source_folder
from arena.errors import InputError
from arena.options import Message, Option
from arena.results.store.revision import Revision
from arena.results.store.writer import Store
from arena.text import listing, printable
from arena.tournament.config.settings import Tournament

# Every choice of missed files, for a table that names up to twelve.
_MOST_CHOICES = 2**12


def by_stored_name(entries: Iterable[Entry], stored: Collection[str]) -> dict[str, Entry]:
    """Key each entry by the name that it has among those `stored`, or else by its own."""
    named = {entry.name: entry for entry in entries}
    unclaimed = set(stored) - named.keys()
    keyed = {}
    for name, entry in named.items():
        old = [first for first in _first_names(entry) if first in unclaimed and name not in stored]
        keyed[old[0] if old else name] = entry
    return keyed


def _first_names(entry: Entry) -> dict[str, Path]:
    """Return the name that format 1 gave each file of a hand-in. Each was entered by itself."""
    names = {path.name if path.is_dir() else path.stem: path for path in entry.own_paths}
    if entry.parts and entry.own_paths == [entry.path]:  # it could not open a zipped download
        return {}
    return {
        unicodedata.normalize("NFC", name.encode(errors="replace").decode().strip()): path
        for name, path in names.items()
    }


class TakeOver:
    def __init__(
        self, tournament: Tournament, field: Field, store: Store, warn: Callable[[str], None]
    ) -> None:
        self._entries = {entry.name: entry for entry in tournament.entries}
        self._lineups, self._field, self._store, self._warn = tournament.lineups, field, store, warn
        self._venvs = defaultdict(set)
        for bot in field.bots.values():
            self._venvs[bot.first_fingerprint].add(bot.venv)

    def revision_for(self, name: str, bots: Sequence[str]) -> Revision | None:
        """Find the earlier revision that these bots played as, and say what it did not record."""
        if any(installed.left_out for bot in bots for installed in self._field.installed_for(bot)):
            return None  # those formats played such a bot without any of its packages
        if self._store.revisions(name):
            return self._found(name, name, bots, [self._field.bots[member] for member in bots])
        if tuple(bots) != (name,):
            return None
        for old, path in _first_names(self._entries[name]).items():
            if old in self._lineups or not self._store.revisions(old):
                continue
            if (bot := self._alone(name, path)) and (found := self._found(name, old, [old], [bot])):
                self._store.rename(old, name)
                self._warn(f"{old} is now named {name}, and keeps its games.")
                return found._replace(first_name=old)
        return None

    def _alone(self, name: str, path: Path) -> Bot | None:
        """Admit one file of a hand-in by itself, provided that it is the one that plays now."""
        now = self._field.bots[name]
        with suppress(InputError, FileNotFoundError):
            then = admit(replace(self._entries[name], path=path, student="", parts={}))
            old, new = (source_folder(bot.snapshot or "") / bot.main for bot in (then, now))
            if then.program == now.program or filecmp.cmp(old, new, shallow=False):
                return then
        return None

    def _found(
        self, name: str, stored_as: str, bots_stored_as: Sequence[str], bots: Sequence[Bot]
    ) -> Revision | None:
        stored = self._store.revisions(stored_as)
        earlier = {revision.fingerprint: revision for revision in stored if revision.bots is None}
        for fingerprint, missed in self._fingerprints(bots_stored_as, bots) if earlier else ():
            found = earlier.get(fingerprint)
            # A revision that never ran may only have lacked its packages, or a folder to write in.
            if found and not self._store.never_ran(stored_as, found.number):
                self._tell(name, bots, missed)
                return found
        return None

    def _fingerprints(
        self, names: Sequence[str], bots: Sequence[Bot]
    ) -> Iterator[tuple[str, Sequence[str]]]:
        """Yield each fingerprint that these bots may have had, with the files that it missed."""
        named = [(n, path) for n, bot in enumerate(bots) for path in map(printable, bot.uncounted)]
        choices = (choice for size in range(len(named) + 1) for choice in combinations(named, size))
        for missed in islice(choices, _MOST_CHOICES):
            digests = [
                of_bot(
                    bot.program,
                    self._entries[bot.name],
                    [digest for path, digest in bot.inputs.items() if (n, path) not in missed],
                )
                for n, bot in enumerate(bots)
            ]
            yield _digest([2, list(zip(names, digests, strict=True))]), [path for _, path in missed]
        # In format 1, bots that differed only in their virtual environments all ran in one of them.
        if all(len(self._venvs[bot.first_fingerprint]) <= 1 for bot in bots):
            firsts = [bot.first_fingerprint for bot in bots]
            yield _digest(list(zip(names, firsts, strict=True))), [path for _, path in named]

    def _tell(self, name: str, bots: Sequence[Bot], missed: Sequence[str]) -> None:
        unknown = [f"what {listing(dict.fromkeys(missed))} held"] if missed else []
        if any(
            installed.versions for bot in bots for installed in self._field.installed_for(bot.name)
        ):
            unknown.append("the versions of its packages")
        if unknown:
            self._warn(
                Message(
                    f"{name}'s stored games are kept, though they don't record "
                    f"{listing(unknown, 'or')}. If that has changed since, use ",
                    Option("fresh"),
                    ". Any later change will be noticed.",
                )
            )


def _digest(versions: object) -> str:
    return hashlib.sha256(msgspec.json.encode(versions)).hexdigest()
