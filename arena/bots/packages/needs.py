"""What a bot asks an installer for."""

import re
from collections.abc import Container, Iterable
from pathlib import Path
from typing import ClassVar, Self

from msgspec import Struct

from arena.bots.cache import size_of
from arena.bots.sandbox.launch import Launch
from arena.bots.sandbox.running import run_to_end
from arena.errors import InputError, blaming_the_host
from arena.text import listing, shorten

# Enough for a gigabyte on a slow line.
FETCH_SECONDS = 900
OVERFULL = "wrote too much"
# What an installer is told when it tries to start a program.
NO_CODE = "fetching runs no code"
# An index's address may hold the organiser's password, and contestants read these messages.
_ADDRESS = re.compile(r"\b[a-z+]+://\S+")


class CannotFetch(InputError):
    """Its packages can't be had. It may yet play without them."""


class TooLarge(CannotFetch):
    def __init__(self, names: str, most_mb: int) -> None:
        super().__init__(
            f"its packages ({names}, and what they need) come to over {most_mb:,} MB, which is "
            "the limit.",
            "`packages_mb` under [limits] sets it.",
        )


class Installed(Struct):
    """`versions` are by name. `strays` were in a lock file, but nothing depends on them.
    `exact` is what `Needs.fixed` takes."""

    versions: dict[str, str]
    exact: str
    strays: list[str] = []


class Needs(Struct, frozen=True, kw_only=True):
    """`problem` says why the manifest can't be honoured. `chosen` is what another machine
    installed for it."""

    always_allowed: ClassVar[tuple[str, ...]] = ()

    problem: str = ""
    chosen: Installed | None = None

    def names(self) -> list[str]:
        """Those that it can't play without."""
        raise NotImplementedError

    def summary(self) -> str:
        return shorten(listing(names)) if (names := self.names()) else ""

    def only(self, allowed: Container[str]) -> Self:
        """Less the others, which then come only if these depend on them."""
        raise NotImplementedError

    def fixed(self, installed: Installed) -> Self:
        """With the very versions that were installed."""
        raise NotImplementedError

    def tools(self) -> list[Path]:
        """The interpreter that the packages are for."""
        raise NotImplementedError

    def identity(self) -> object:
        """Equal for any two whose environments would be."""
        raise NotImplementedError

    def install(self, folder: Path, scratch: Path, most_mb: int) -> Installed:
        raise NotImplementedError

    def variables(self, place: Path) -> dict[str, str]:
        """Search paths to put first, for an environment that is seen at `place`."""
        return {}

    def link(self, folder: Path, place: Path, project: Path) -> None:
        """Add to a copy of the project what leads it to the environment in `folder`."""


def plain_name(name: str) -> str:
    """The spelling under which packages' names are compared."""
    return re.sub(r"[-_.]+", "-", name.strip()).lower()


def run_installer(
    argv: Iterable[object], folder: Path, env: dict[str, str], watched: Path, most_mb: float
) -> tuple[str | None, str]:
    """What went wrong and its log, with no address in it. `OVERFULL` if `watched` got too large."""

    def guard() -> str | None:
        return OVERFULL if size_of(watched)[0] > most_mb * 10**6 else None

    launch = Launch(tuple(map(str, argv)), str(folder), env)
    problem, log = run_to_end(launch, FETCH_SECONDS, guard)
    return problem, _ADDRESS.sub("(an address)", log.text())


def unreachable(names: str) -> CannotFetch:
    return blaming_the_host(
        CannotFetch(
            f"{names} could not be fetched, since this machine can't reach its package index. "
            "That is no fault of the bot's: try again when it can."
        )
    )


def failure(names: str, cause: str, lines: Iterable[str]) -> CannotFetch:
    quoted = "".join(f"\n    {shorten(line.strip(), 300)}" for line in list(lines)[-12:])
    return CannotFetch(f"{names} could not be fetched: {cause}.{quoted}")
