"""A bot's needs: the packages that it asks an installer for."""

import re
from collections.abc import Container, Iterable
from pathlib import Path
from typing import ClassVar, Self

from msgspec import Struct

from arena.bots import cache, toolchains
from arena.bots.sandbox.launch import Launch
from arena.bots.sandbox.running import run_to_end
from arena.errors import HostError, InputError
from arena.text import listing, shorten

# Enough for a gigabyte on a slow line.
FETCH_SECONDS = 900
_OVERFULL = "wrote too much"
# An index's address may hold the organiser's password, and contestants read these messages.
_ADDRESS = re.compile(r"\b[a-z+]+://\S+")


class CannotFetch(InputError):
    """The error for a bot that asks for packages which no working index would give it."""


class InstallerFailed(HostError):
    """The error for an installer or an index that failed, and would for the next bot too."""

    def __init__(self, installer: str, cause: str) -> None:
        super().__init__(installer, cause)

    def __str__(self) -> str:
        return (
            "Packages could not be fetched, because this machine's {0} or its package index "
            "failed ({1}). That is no fault of a bot's. Try again when {0} can fetch them."
        ).format(*self.args)


class TooLarge(CannotFetch):
    def __init__(self, names: str, most_mb: int) -> None:
        super().__init__(
            f"its packages ({names}, and what they need) come to over {most_mb:,} MB, which is "
            "the limit.",
            "`packages_mb` under [limits] sets it.",
        )


class Installed(Struct):
    """The packages that a fetch brought: their `versions` by name, and for npm the `exact` lock.
    `strays` were in a lock file, but nothing depends on them. The bot lists the packages in
    `left_out`, but the index has them only for other systems."""

    versions: dict[str, str]
    exact: str
    strays: list[str] = []
    left_out: list[str] = []


class Needs(Struct, frozen=True, kw_only=True):
    """The packages that a bot needs from one installer. `chosen` is what an earlier fetch installed
    for them, which must be installed again."""

    always_allowed: ClassVar[tuple[str, ...]] = ()

    chosen: Installed | None = None

    def names(self) -> list[str]:
        """Return the packages that the bot lists for playing."""
        raise NotImplementedError

    def summary(self) -> str:
        return shorten(listing(names)) if (names := self.names()) else ""

    def only(self, allowed: Container[str]) -> Self:
        """Return these needs without the packages that are not allowed."""
        raise NotImplementedError

    def tools(self) -> list[Path]:
        """Return the interpreter that the packages are for."""
        raise NotImplementedError

    def identity(self) -> object:
        """Return a value that is equal for any two needs that can share an environment."""
        raise NotImplementedError

    def install(self, folder: Path, scratch: Path, most_mb: int) -> Installed:
        """Fetch the packages into `folder`. Raises `CannotFetch` or `HostError`."""
        raise NotImplementedError

    def variables(self, place: Path) -> dict[str, str]:
        """Return the search paths to put first, for an environment that is seen at `place`."""
        return {}

    def link(self, folder: Path, place: Path, project: Path) -> None:
        """Add the links that lead a copy of the project to the environment in `folder`."""

    def run_installer(
        self, argv: Iterable[object], folder: Path, env: dict[str, str], most_mb: int, copies: int
    ) -> tuple[str | None, str]:
        """Run pip or npm, and return what went wrong and what it printed.

        Raises `TooLarge` if `folder` grows past `copies` times the limit, and `HostError` if the
        disk fills.
        """

        def guard() -> str | None:
            return _OVERFULL if cache.size_of(folder)[0] > copies * most_mb * 10**6 else None

        launch = Launch(tuple(map(str, argv)), str(folder), env)
        problem, log = run_to_end(launch, FETCH_SECONDS, guard)
        if problem == _OVERFULL:
            raise TooLarge(self.summary(), most_mb)
        if cache.is_full(folder):  # what the installer reports may then be cut short
            raise HostError(f"The disk is full, so {self.summary()} could not be fetched.")
        return problem, log.text()

    def refusal(self, cause: str, lines: Iterable[str] = ()) -> CannotFetch:
        """Make an error that quotes the installer's `lines`, without any address."""
        quoted = "".join(f"\n    {shorten(line.strip(), 300)}" for line in list(lines)[:12])
        text = f"{self.summary()} could not be fetched: {cause}.{quoted}"
        return CannotFetch(_ADDRESS.sub("(an address)", text))


def plain_name(name: str) -> str:
    """Return the spelling under which packages' names are compared."""
    from packaging.utils import canonicalize_name  # slow to import

    return canonicalize_name(name.strip())


def tool(name: str) -> Path:
    """Find a program. Raises `HostError` if it is missing and is one that a host should have."""
    if name in toolchains.INSTALL and not toolchains.find_tool(name):
        raise HostError(f"Fetching packages needs `{name}`. Install {toolchains.INSTALL[name]}.")
    return toolchains.behind_shim(toolchains.require_tool(name))


def require_same(chosen: dict[str, str], versions: dict[str, str]) -> None:
    """Raise `HostError` unless a fetch has brought the very versions that were chosen."""
    if changed := sorted(map(" ".join, chosen.items() ^ versions.items())):
        raise HostError(
            "This machine can't install the same packages that the bot has played with. "
            f"They differ in {shorten(listing(changed), 500)}."
        )
