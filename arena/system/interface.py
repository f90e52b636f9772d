"""The interface that each system implements. A method's body here is what suits most systems.

Every command loads this file, so whatever is slow to import is imported where it is used.
"""

import os
import shlex
import time
from abc import ABC, abstractmethod
from collections.abc import Collection, Container, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

if TYPE_CHECKING:
    from arena.system.group import Group

SYSTEM_PROGRAMS = ("/usr/bin", "/bin", "/usr/sbin", "/sbin")

Lock = Literal["shared", "sole", "none"]


class CoreTimes(NamedTuple):
    """The time that a core has spent idle, and lost to other guests of a hypervisor, since the
    machine started."""

    idle_s: float
    stolen_s: float


class System(ABC):
    can_confine = False
    """Whether bubblewrap runs here."""
    can_cap_memory = False
    """Whether a `Group` keeps to its `memory_mb`, with no sandbox."""
    can_pin = False
    """Whether a table can be kept to cores of its own."""
    holds_old_ports = True
    """Whether reusing a recent port needs SO_REUSEADDR. On other systems that option shares it."""
    runs_scripts = True
    """Whether the system starts a script by its #! line."""
    script_endings: Container[str] = ()
    """The file endings of the scripts that the system starts without a #! line."""
    program_marks: tuple[bytes, ...]
    """The first bytes that a compiled program for this system may have."""
    installing: Mapping[str, str] = {}
    """How to get a tool, where that is not by apt-get or brew."""
    extra_build_s = 0
    """The seconds that a build may need beyond the usual limit, for work that is not the bot's."""
    venv_packages = "lib/*/site-packages"
    """A pattern for where a virtual environment keeps its packages."""
    bot_variables: Mapping[str, str] = {}
    """The environment variables that make a bot behave here as it does on the other systems."""
    closed_pipe_errors: Container[int | None] = ()
    """The numbers of the errors, besides `BrokenPipeError`, from a pipe that has no reader."""

    # The machine

    def our_cores(self) -> set[int]:
        return set(range(os.cpu_count() or 1))

    def core_times(self) -> dict[int, CoreTimes]:
        import psutil

        cores = enumerate(psutil.cpu_times(percpu=True))
        return {core: CoreTimes(times.idle, 0) for core, times in cores}

    def quotas(self) -> dict[Path, float]:
        """Return the cores allowed by each quota that we are under."""
        return {}

    def throttlings(self, quotas: Collection[Path]) -> int:
        """Count the times that we have been halted for using up these quotas."""
        return 0

    def now_and_our_wait_s(self) -> tuple[float, float]:
        """Return the time, and how long this thread has waited for a core, if that is counted."""
        return time.perf_counter(), 0

    def memory_mb(self) -> float:
        import psutil

        return psutil.virtual_memory().total / 2**20

    def most_open_files(self) -> int | None:
        return None

    def has_desktop(self) -> bool:
        return True

    # Processes

    @abstractmethod
    def new_group(self, ours: ExitStack, theirs: ExitStack) -> "Group":
        """Make an empty group. The caller closes `theirs` once it has started a program, and
        `ours` once that has ended."""

    @abstractmethod
    def apart(self) -> dict[str, Any]:
        """Return the options of `Popen` that keep our Ctrl-C from a process of ours."""

    @abstractmethod
    def signal_name(self, number: int) -> str | None: ...

    def claim_core(self, core: int, place: int, claims: ExitStack) -> bool:
        """Claim numbered `place` on a core until `claims` closes. Return whether it was free."""
        return False

    def pin(self, cores: Collection[int], pid: int = 0) -> None:
        """Keep a process, or this one, to these cores. What it starts inherits that."""
        return

    def give_way(self, niceness: int, pid: int = 0) -> None:
        """Lower a process's priority, or this one's. What it starts inherits that."""
        return

    def session_gives_way(self, niceness: int, pid: int) -> None:
        """Lower the priority of a process's session. Raises `BlockingIOError` if it is too soon."""
        return

    def become_worker(self) -> None:
        """Ready this process to do nothing but referee."""
        return

    @abstractmethod
    def interrupt_main_thread(self) -> None:
        """Have the main thread handle a SIGTERM."""

    def user_and_group(self) -> tuple[int, int]:
        return 0, 0

    def own_input(self) -> int:
        """Return a descriptor of our standard input, on which a thread may block indefinitely."""
        return 0

    @abstractmethod
    async def read_input(self, size: int) -> bytes:
        """Read from the pipe that is our standard input. Input may be lost if it is cancelled."""

    def adopt_orphans(self) -> None:
        """Inherit the processes that leave a `Group`, so that `end_strays` can end them."""
        return

    def has_strays(self, known: Container[int]) -> bool:
        """Return whether a child that is not `known` still runs."""
        return False

    def end_strays(self) -> None:
        """Kill every child of this process. Call it only when no bot is seated."""
        return

    # Programs

    @abstractmethod
    def find_program(self, name: str, folders: Sequence[str]) -> Path | None:
        """Find the program that a bare name stands for, in these folders."""

    def program_at(self, path: Path) -> Path | None:
        """Find the file that runs when a command names this path."""
        return path if os.path.isfile(path) else None

    def is_named_as_a_program(self, path: Path) -> bool:
        return False

    def has_venv_python(self, folder: Path) -> bool:
        """Return whether a folder has the Python that `python -m venv` puts there."""
        return (folder / "bin/python").is_symlink()

    def spelt(self, command: tuple[str, ...]) -> tuple[str, ...]:
        """Respell a command for this system. Recipes are spelt for Linux, since they travel."""
        return command

    def split(self, line: str) -> list[str]:
        """Split a command line that a user has typed. Raises `ValueError`."""
        return shlex.split(line)

    @abstractmethod
    def wheel_platforms(self) -> str:
        """Return a pattern for the platform tags of the wheels for this system and processor."""

    def prepare_terminal(self) -> None:
        """Have the terminal obey the codes for colour."""
        return

    # Files

    def cache_folder(self, name: str) -> Path:
        import platformdirs

        return platformdirs.user_cache_path(name)

    def file_name(self, name: str) -> str:
        """Return `name` with `_` for each character that a file's name can't have here. Slashes are
        left as they are."""
        return name

    @abstractmethod
    def is_executable(self, path: Path) -> bool: ...

    @abstractmethod
    def link_or_copy(self, link: Path, target: Path) -> None:
        """Make `link` stand for a file or folder that will not change. A relative `target` is
        from the link's folder."""

    def symlink(self, link: Path, target: str) -> None:
        """Make a link that a bot has brought. Raises `InputError` if the user may not make
        links."""
        link.symlink_to(target)

    def rename(self, old: Path, new: Path) -> None:
        """Rename what we have just written, over any file that is there."""
        old.replace(new)

    @abstractmethod
    def remove_tree(self, path: Path) -> None:
        """Remove as much of a folder as can be removed, whatever its depth and permissions."""

    def open_to_readers(self, folder: Path) -> None:
        """Let every user read all that is in a folder, and only its owner write."""
        return

    def make_private(self, file: Path | int) -> None:
        """Shut everyone but the owner out of a file or folder. Raises `OSError`."""
        return

    def open_unnamed(self, folder: Path, mode: int) -> int | None:
        """Open a new file with no name, on the disk of `folder`, if that can be done."""
        return None

    def give_name(self, unnamed: int, target: Path) -> None:
        raise NotImplementedError

    def sync(self, descriptor: int) -> None:
        """Return once what was written to a file would outlast a power cut."""
        os.fsync(descriptor)

    def sync_path(self, path: Path) -> None:
        """Sync a file or a folder that is not open."""
        descriptor = os.open(path, os.O_RDONLY)
        try:
            self.sync(descriptor)
        finally:
            os.close(descriptor)

    @abstractmethod
    def lock_byte(self, descriptor: int, offset: int, lock: Lock) -> bool:
        """Change this process's lock on one byte, and return whether that was done.

        It waits for a `shared` lock, but not for a `sole` one. `filelock` can't do this job, since
        it has no shared lock on a descriptor.
        """

    @abstractmethod
    def bytes_on_disk(self, status: os.stat_result) -> int: ...

    @abstractmethod
    def free_bytes(self, path: Path) -> int:
        """Return the free bytes on a disk, or 0 if it can take no more files."""
