"""How to start one program on this machine."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path

from msgspec import Struct

from arena.bots.sandbox.limits import Limits


@dataclass
class Program:
    """`root` is the copy of a snapshot that `cwd` lies in. A command that runs in place has none,
    and has `own` paths instead. `tools` go first on its PATH, and need the paths in `shown`."""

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
    """`mounts` are bubblewrap's arguments. `writable` is the folder that a build may change.
    `scratch` are the folders that live in memory, and `copied` is put in a seat's own."""

    mounts: tuple[str, ...]
    memory_mb: int
    scratch: tuple[str, ...] = ()
    is_capped: bool = True
    writable: str | None = None
    copied: tuple[str, ...] = ()


class Launch(Struct, frozen=True):
    """`env` is added to the host's environment, or when confined is the whole of it. One that
    `is_attended` shares our terminal, for a debugger."""

    argv: tuple[str, ...]
    cwd: str
    env: dict[str, str] = {}
    confinement: Confinement | None = None
    single_file: bool = False
    is_attended: bool = False
    memory_mb: int | None = None
    """The limit of one that is not confined, on a system that can keep it to one."""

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
        """Where a program finds a folder with the package `arena` in it, and nothing else."""

    @abstractmethod
    def place_of(self, packages: Path) -> Path:
        """Where a program finds this environment of packages."""
