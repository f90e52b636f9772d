"""A launch, which starts a program on this machine, and the sandbox that makes one."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path

from msgspec import Struct

from arena.bots.sandbox.limits import Limits


@dataclass
class Program:
    """A program to launch, with all that a sandbox must show it.

    `root` is the copy of a snapshot that `cwd` lies in. A command that runs in place has no `root`,
    and has `own` paths instead. `tools` go first on its PATH, and need the paths in `shown`.
    """

    argv: tuple[str, ...]
    cwd: Path
    env: dict[str, str]
    root: Path | None
    own: list[Path]
    tools: list[Path]
    shown: list[Path]
    packages: list[Path]
    is_build: bool


class Confinement(Struct, frozen=True):
    """The sandbox's settings for one program.

    `mounts` are bubblewrap's arguments. `writable` is the folder that a build may change. `scratch`
    are the folders that live in memory. `copied` are the files that are copied to a seat's working
    folder.
    """

    mounts: tuple[str, ...]
    memory_mb: int
    scratch: tuple[str, ...] = ()
    is_capped: bool = True
    writable: str | None = None
    copied: tuple[str, ...] = ()


class Launch(Struct, frozen=True):
    """The settings that start a program on this machine.

    `env` is added to the host's environment, or is the whole environment in a sandbox. If the
    launch `is_attended`, the program shares our terminal, for a debugger.
    """

    argv: tuple[str, ...]
    cwd: str
    env: dict[str, str] = {}
    confinement: Confinement | None = None
    single_file: bool = False
    is_attended: bool = False
    memory_mb: int | None = None
    """The memory limit of a program with no sandbox, on a system that can enforce one."""

    @property
    def memory_limit_mb(self) -> int | None:
        return self.confinement.memory_mb if self.confinement else self.memory_mb


class Sandbox(ABC):
    confines: bool

    def __init__(self, limits: Limits) -> None:
        self.limits = limits

    @abstractmethod
    def launch(self, program: Program) -> Launch: ...

    @abstractmethod
    def library(self) -> Path:
        """Return where a program finds a folder that holds the package `arena` and nothing else."""

    @abstractmethod
    def place_of(self, packages: Path) -> Path:
        """Return where a program finds this environment of packages."""
