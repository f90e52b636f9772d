"""Environments of packages in the cache. Each is made once, and shared by every bot with the same
needs."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from arena.bots import cache
from arena.bots.packages.needs import (
    CannotFetch,
    Installed,
    InstallerFailed,
    Needs,
    TooLarge,
    plain_name,
)
from arena.bots.sandbox.limits import Limits
from arena.errors import HostError, InputError
from arena.system import system
from arena.text import listing, shorten
from arena.userfiles.locks import holding

# Raise this when environments that are already in the cache must not be used.
_FORMAT = 2
_RECORD = "installed.json"
# This file holds the largest limit that the packages have exceeded, so that they aren't fetched
# again at every run.
_TOO_LARGE = "too-large"


class NotAllowed(InputError):
    def __init__(self, names: list[str], allowed: tuple[str, ...]) -> None:
        rule = f"only {shorten(listing(allowed), 500)}, with what they need" if allowed else "none"
        verb = "is" if len(names) == 1 else "are"
        super().__init__(
            f"it asks for {shorten(listing(names), 500)}, which {verb} not allowed. Of packages, "
            f"this tournament allows {rule}."
        )


class _Record(msgspec.Struct):
    installed: Installed
    size: int


class Environment(NamedTuple):
    needs: Needs
    folder: Path
    installed: Installed


class Environments:
    """The source of a run's environments. It remembers failures, so that a whole class does not
    wait on an index that is down."""

    def __init__(self, limits: Limits, tell: Callable[[str], None]) -> None:
        self._limits = limits
        self._tell = tell
        # By the environment's name, or by the kind of needs if their installer has failed.
        self._failures: dict[str | type[Needs], CannotFetch | HostError] = {}

    def get(self, needs: Needs) -> Environment:
        """Find or make the environment. Raises `CannotFetch`, `NotAllowed` or `HostError`."""
        listed = self._limits.packages
        if listed == "any":
            return self._made(needs)
        allowed = set(map(plain_name, (*listed, *needs.always_allowed)))
        others = [name for name in needs.names() if plain_name(name) not in allowed]
        if others and not listed and others == needs.names():
            raise NotAllowed(others, listed)
        environment = self._made(needs.only(allowed))
        installed = environment.installed
        excused = set(map(plain_name, (*installed.versions, *installed.left_out)))
        others = [name for name in others if plain_name(name) not in excused]
        strays = [name for name in installed.strays if plain_name(name) not in allowed]
        if others or strays:
            raise NotAllowed([*others, *strays], listed)
        return environment

    def _made(self, needs: Needs) -> Environment:
        name, folder = _claim(needs.identity())
        # The first environment for these needs is usually the one whose versions were chosen.
        if needs.chosen and not (folder.is_dir() and _record(folder).installed == needs.chosen):
            name, folder = _claim([needs.identity(), needs.chosen])
        known = self._failures.get(name) or self._failures.get(type(needs))
        if known and not folder.is_dir():
            raise known
        with cache.writing(), holding(folder.with_suffix(".lock")):
            try:
                if not folder.is_dir():
                    self._fetch(needs, name, folder)
            except (CannotFetch, HostError) as error:
                self._failures[type(needs) if isinstance(error, InstallerFailed) else name] = error
                raise
        record = _record(folder)
        if record.size > self._limits.packages_mb * 10**6:
            raise TooLarge(needs.summary(), self._limits.packages_mb)
        return Environment(needs, folder, record.installed)

    def _fetch(self, needs: Needs, name: str, folder: Path) -> None:
        most_mb, mark = self._limits.packages_mb, folder.with_name(_TOO_LARGE)
        with suppress(FileNotFoundError, ValueError):
            if int(mark.read_text()) >= most_mb:
                raise TooLarge(needs.summary(), most_mb)
        if needs.summary():  # all that it lists may be forbidden
            self._tell(f"Fetching {needs.summary()}.")
        cache.label(name, f"{needs.summary()} (not fetched)")
        with cache.scratch_folder() as scratch:
            staged = Path(scratch, "environment")
            staged.mkdir()
            try:
                installed = needs.install(staged, Path(scratch), most_mb)
            except TooLarge:
                mark.write_text(str(most_mb))
                raise
            except CannotFetch as error:
                if not needs.chosen:
                    raise
                raise HostError(
                    f"The packages that the bot has played with can't be fetched again: {error}"
                ) from None
            record = _Record(installed, cache.size_of(staged)[0])
            (staged / _RECORD).write_bytes(msgspec.json.encode(record))
            system.open_to_readers(staged)  # a seat is another user
            system.rename(staged, folder)
        asked = set(map(plain_name, needs.names()))
        versions = sorted(installed.versions.items(), key=lambda p: plain_name(p[0]) not in asked)
        cache.label(name, ", ".join(map(" ".join, versions)))


def _claim(identity: object) -> tuple[str, Path]:
    """Claim an environment, and return its name in the cache and its folder. The sandbox shows it
    under the folder's own name."""
    key = hashlib.sha256(msgspec.json.encode([_FORMAT, identity])).hexdigest()[:32]
    name = f"{cache.PACKAGES}/{key}"
    cache.claim(name)
    return name, cache.folder() / name / key


def _record(folder: Path) -> _Record:
    return msgspec.json.decode((folder / _RECORD).read_bytes(), type=_Record)
