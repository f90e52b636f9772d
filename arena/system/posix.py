"""The code that Linux and macOS share."""

import fcntl
import os
import resource
import shutil
import signal
import stat
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from arena.system.interface import SYSTEM_PROGRAMS, Lock, System

_OTHERS = stat.S_IRWXG | stat.S_IRWXO
_LOCKS = {"shared": fcntl.LOCK_SH, "sole": fcntl.LOCK_EX | fcntl.LOCK_NB, "none": fcntl.LOCK_UN}


class Posix(System):
    def most_open_files(self) -> int | None:
        files, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
        return None if files == resource.RLIM_INFINITY else files

    def apart(self) -> dict[str, Any]:
        return {"start_new_session": True}

    def signal_name(self, number: int) -> str | None:
        with suppress(ValueError):
            return signal.Signals(number).name
        return None

    def give_way(self, niceness: int, pid: int = 0) -> None:
        os.setpriority(os.PRIO_PROCESS, pid, os.getpriority(os.PRIO_PROCESS, 0) + niceness)

    def interrupt_main_thread(self) -> None:
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)

    def user_and_group(self) -> tuple[int, int]:
        return os.getuid(), os.getgid()

    async def read_input(self, size: int) -> bytes:
        import trio

        await trio.lowlevel.wait_readable(0)
        return os.read(0, size)

    def find_program(self, name: str, folders: Sequence[str]) -> Path | None:
        found = shutil.which(name, path=":".join(folders))
        return Path(found) if found else None

    def is_executable(self, path: Path) -> bool:
        return bool(path.stat().st_mode & stat.S_IXUSR)

    def link_or_copy(self, link: Path, target: Path) -> None:
        link.symlink_to(target)

    def remove_tree(self, path: Path) -> None:
        _run_own("chmod", "-R", "u+rwX", path)
        _run_own("rm", "-rf", path)

    def open_to_readers(self, folder: Path) -> None:
        _run_own("chmod", "-R", "u+rwX,go+rX,go-w,ug-s", folder)

    def make_private(self, file: Path | int) -> None:
        mode = os.stat(file).st_mode
        if mode & _OTHERS and (stat.S_ISREG(mode) or stat.S_ISDIR(mode)):
            os.chmod(file, stat.S_IMODE(mode) & ~_OTHERS)

    def lock_byte(self, descriptor: int, offset: int, lock: Lock) -> bool:
        with suppress(BlockingIOError, PermissionError):  # POSIX allows either
            fcntl.lockf(descriptor, _LOCKS[lock], 1, offset)
            return True
        return False

    def bytes_on_disk(self, status: os.stat_result) -> int:
        return status.st_blocks * 512

    def free_bytes(self, path: Path) -> int:
        space = os.statvfs(path)
        has_no_inodes_left = space.f_files > 0 and space.f_favail == 0
        return 0 if has_no_inodes_left else space.f_bavail * space.f_frsize


def _run_own(*command: str | Path) -> None:
    """Run one of the system's own commands. NixOS has almost none in /usr/bin."""
    import subprocess

    path = [*SYSTEM_PROGRAMS, *filter(os.path.isabs, os.get_exec_path())]
    subprocess.run(command, env={"PATH": ":".join(path)}, capture_output=True)
