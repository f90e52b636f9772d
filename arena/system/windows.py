"""Windows. It is tested under Wine, and what Wine lacks follows Microsoft's documentation."""

import errno
import msvcrt
import os
import re
import shutil
import signal
import stat
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pywintypes
import win32con
import win32console
import win32file
import winerror

from arena.errors import InputError
from arena.system import windows_programs
from arena.system.interface import Lock, System

if TYPE_CHECKING:
    from arena.system.group import Group


# These are Linux's numbers, since a result that names a signal was not played on Windows.
_SIGNALS = {
    1: "HUP", 2: "INT", 3: "QUIT", 4: "ILL", 5: "TRAP", 6: "ABRT", 7: "BUS", 8: "FPE", 9: "KILL",
    11: "SEGV", 13: "PIPE", 14: "ALRM", 15: "TERM", 24: "XCPU", 25: "XFSZ", 31: "SYS",
}  # fmt: skip
_NOT_IN_A_NAME = re.compile(r'[\x00-\x1f\\:*?"<>|]|[. ]$')
_DEVICE = re.compile(r"(?i)^(?=(con|prn|aux|nul|com\d|lpt\d|conin\$|conout\$) *(\.|$))")
_OBEY_COLOUR_CODES = 4
# A virus scanner holds new files open for a moment, and their folder can't be renamed meanwhile.
_RENAME_PAUSES_S = (0.05, 0.1, 0.2, 0.4, 0.8, 1.6)


class Windows(System):
    can_cap_memory, holds_old_ports, runs_scripts = True, False, False
    program_marks, script_endings = (b"MZ",), windows_programs.BATCH
    installing = windows_programs.INSTALLING
    extra_build_s = 1500  # on its first use, Zig builds the C or C++ library
    venv_packages = "Lib/site-packages"
    bot_variables = {"PYTHONUTF8": "1"}  # noqa: RUF012
    closed_pipe_errors = (errno.EINVAL,)

    def __init__(self) -> None:
        self._locks: dict[tuple[int, int], Lock] = {}

    def new_group(self, ours: ExitStack, theirs: ExitStack) -> "Group":
        from arena.system.windows_group import JobGroup

        return JobGroup(ours, theirs)

    def apart(self) -> dict[str, Any]:
        from arena.system.windows_group import apart

        return apart()

    def signal_name(self, number: int) -> str | None:
        return f"SIG{_SIGNALS[number]}" if number in _SIGNALS else None

    def become_worker(self) -> None:
        from arena.system.windows_group import join_own_job

        join_own_job()

    def interrupt_main_thread(self) -> None:
        signal.raise_signal(signal.SIGTERM)  # `os.kill` would end the process on the spot

    def own_input(self) -> int:
        return _own_input()

    async def read_input(self, size: int) -> bytes:
        import trio

        return await trio.to_thread.run_sync(os.read, _own_input(), size, abandon_on_cancel=True)

    def find_program(self, name: str, folders: Sequence[str]) -> Path | None:
        return windows_programs.find(name, folders)

    def program_at(self, path: Path) -> Path | None:
        return windows_programs.at(path)

    def is_named_as_a_program(self, path: Path) -> bool:
        return path.suffix.lower() == ".exe"

    def has_venv_python(self, folder: Path) -> bool:
        return (folder / "Scripts/python.exe").is_file()

    def spelt(self, command: tuple[str, ...]) -> tuple[str, ...]:
        return windows_programs.spelt(command)

    def split(self, line: str) -> list[str]:
        return windows_programs.split(line)

    def wheel_platforms(self) -> str:
        import sysconfig

        return sysconfig.get_platform().replace("-", "_")

    def prepare_terminal(self) -> None:
        with suppress(pywintypes.error):  # it is a pipe or a file
            if screen := win32console.GetStdHandle(win32console.STD_OUTPUT_HANDLE):
                screen.SetConsoleMode(screen.GetConsoleMode() | _OBEY_COLOUR_CODES)

    def cache_folder(self, name: str) -> Path:
        """Return a short path, since most programs take no path of over 260 characters."""
        import platformdirs

        chosen = os.environ.get("XDG_CACHE_HOME", "").strip()
        return Path(chosen or platformdirs.user_data_path(), name)

    def file_name(self, name: str) -> str:
        return _DEVICE.sub("_", _NOT_IN_A_NAME.sub("_", name))

    def is_executable(self, path: Path) -> bool:
        """Return whether the file would have the run bit on Linux. Windows has no such bit, and a
        bot must have the same fingerprint on both."""
        with path.open("rb") as file:
            is_marked = file.read(4).startswith((b"#!/", b"#! /", b"\x7fELF"))
        return is_marked or self.is_named_as_a_program(path)

    def link_or_copy(self, link: Path, target: Path) -> None:
        """Make a copy, since links need a privilege that few users have."""

        def holding_the_copy(folder: str, names: list[str]) -> list[str]:
            return [name for name in names if link.is_relative_to(Path(folder, name))]

        target = Path(os.path.normpath(link.parent / target))
        if target.is_dir():
            shutil.copytree(target, link, ignore=holding_the_copy)
        else:
            shutil.copyfile(target, link)

    def symlink(self, link: Path, target: str) -> None:
        try:
            link.symlink_to(Path(target))  # which must have backslashes
        except OSError as error:
            if error.winerror != winerror.ERROR_PRIVILEGE_NOT_HELD:
                raise
            raise InputError(
                f"its {link.name} is a link, which Windows makes only in Developer Mode. Put a "
                "copy in its place."
            ) from None

    def rename(self, old: Path, new: Path) -> None:
        if new.is_dir():  # for which Windows says only that access is denied
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(new))
        for pause_s in _RENAME_PAUSES_S:
            with suppress(PermissionError):
                return super().rename(old, new)
            time.sleep(pause_s)
        super().rename(old, new)

    def remove_tree(self, path: Path) -> None:
        name = os.path.abspath(path)
        # This prefix lifts the limit on a path's length.
        name = f"\\\\?\\UNC{name[1:]}" if name.startswith("\\\\") else f"\\\\?\\{name}"
        for folder, _, files in os.walk(name):
            for file in files:
                with suppress(OSError):  # a read-only file can't be removed
                    os.chmod(os.path.join(folder, file), stat.S_IWRITE)
        with suppress(OSError):
            os.unlink(name)
        shutil.rmtree(name, ignore_errors=True)

    def sync_path(self, path: Path) -> None:
        """Sync a file. Windows can't flush a folder, and flushes a file only if it is open for
        writing."""
        if path.is_file():
            with path.open("r+b") as file:
                self.sync(file.fileno())

    def lock_byte(self, descriptor: int, offset: int, lock: Lock) -> bool:
        """Change the lock by releasing the old one first, since Windows stacks a process's locks
        where POSIX replaces them."""
        handle, place = msvcrt.get_osfhandle(descriptor), pywintypes.OVERLAPPED()
        place.Offset = offset % 2**31
        key = (descriptor, offset)
        if self._locks.get(key, "none") == lock:
            return True
        if self._locks.pop(key, None):
            win32file.UnlockFileEx(handle, 1, 0, place)
        if lock == "none":
            return True
        sole = win32con.LOCKFILE_EXCLUSIVE_LOCK | win32con.LOCKFILE_FAIL_IMMEDIATELY
        try:
            win32file.LockFileEx(handle, sole if lock == "sole" else 0, 1, 0, place)
        except pywintypes.error as error:
            if error.winerror == winerror.ERROR_LOCK_VIOLATION:
                return False
            raise OSError(0, error.strerror, None, error.winerror) from None
        self._locks[key] = lock
        return True

    def bytes_on_disk(self, status: os.stat_result) -> int:
        return status.st_size

    def free_bytes(self, path: Path) -> int:
        return shutil.disk_usage(path).free


@cache
def _own_input() -> int:
    """Move our standard input to a descriptor of its own, and return that.

    While a thread waits on a pipe, all else that touches the pipe waits too, and a DLL that is
    loading may touch the standard input.
    """
    own = os.dup(0)
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    return own
