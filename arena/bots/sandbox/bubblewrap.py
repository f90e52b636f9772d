"""A child that bubblewrap confines."""

import os
import re
import shutil
import signal
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path

from arena.bots.sandbox import limits, seccomp
from arena.bots.sandbox.child import SIGNAL_BASE, Child
from arena.bots.sandbox.launch import Confinement, Launch
from arena.bots.sandbox.usage import Usage, measure
from arena.bots.sandbox.working_folder import BOT_FOLDER, ORIGINALS
from arena.bots.toolchains import find_tool, is_system, system_path
from arena.system.group import Command

USER, HOME = "bot", "/tmp"
_HOST_NAME = "arena"

_DEVICES = ("null", "zero", "full", "random", "urandom")
_DEVICE_LINKS = {
    "fd": "/proc/self/fd",
    "stdin": "/proc/self/fd/0",
    "stdout": "/proc/self/fd/1",
    "stderr": "/proc/self/fd/2",
    "shm": "/tmp",
}
# What runs inside before the program does.
_HELPERS = ("prlimit", "setpriv", "env", "cp")


class ConfinedChild(Child):
    confinement: Confinement

    def _command(self, launch: Launch, ours: ExitStack, theirs: ExitStack) -> Command:
        from arena.system.posix_group import output_pipe

        confinement = self.confinement
        self._memory_kills = _memory_kills()
        if user := _seat_user(self.group.ids[0]):
            # /dev/stdout opens the pipe again, which only its owner may.
            for fd in self.group.their_ends:
                os.fchown(fd, user, user)
            _hand_over(confinement, user)
        status_fd, status = output_pipe(ours, theirs)
        self._status_fd: int | None = status_fd
        self._status = b""
        ours.callback(setattr, self, "_status_fd", None)
        calls = seccomp.program(allow_locks=confinement.writable is not None)
        passed = (_pipe_of(calls, theirs), _pipe_of(_passwd(user), theirs), status)
        argv = [*_outer(launch, confinement, user, *passed), *_inner(launch, confinement, user)]
        return Command(argv, {}, "/", passed)  # the bot can read bubblewrap's environment

    def sandbox_failed(self) -> bool:
        return self.exit_status() == 1 and not self._told(b"exit-code")

    def was_killed_for_memory(self) -> bool:
        # The first status is bubblewrap's own death, and the second is how it reports the
        # program's.
        killed = (-signal.SIGKILL, SIGNAL_BASE + signal.SIGKILL)
        return self.exit_status() in killed and _memory_kills() > self._memory_kills

    def usage(self) -> Usage | None:
        pid = self._told(b"child-pid")
        return measure(Path("/proc", pid.decode(), "root"), self.confinement) if pid else None

    def _told(self, key: bytes) -> bytes | None:
        if self._status_fd is not None:
            with suppress(BlockingIOError):
                self._status += os.read(self._status_fd, 4096)
        found = re.search(b'"%s": (\\d+)\\D' % key, self._status)
        return found[1] if found else None


def helpers() -> list[Path]:
    return [path for path in map(_helper, _HELPERS) if path.is_absolute()]


@cache
def _helper(name: str) -> Path:
    """Return a path to a helper program that also works inside the sandbox.

    On NixOS a helper is behind links that the sandbox lacks, so those are followed. A link to
    another name is kept, since one program may be all the helpers, and tell which by the name that
    it is called by.
    """
    path = Path(shutil.which(name, path=system_path()) or name)
    while path.is_absolute() and not is_system(path):
        path = path.parent.resolve() / name
        if not path.is_symlink() or path.readlink().name != name:
            break
        path = path.parent / path.readlink()
    return path


def _seat_user(group: int) -> int | None:
    """Return the user id that a seat drops to when we are root, or else None.

    Process limits don't bind root, and root may write to /proc/sys. The id is made from the process
    group's, so it is unique while the seat lives.
    """
    if os.geteuid() != 0:
        return None
    mapped = sum(int(line.split()[2]) for line in Path("/proc/self/uid_map").read_text().split("\n")
                 if line)  # fmt: skip
    return 2_000_000_000 + group if mapped > 2**31 else 30_000 + group % 30_000


def _passwd(user: int | None) -> bytes:
    """Make an /etc/passwd with only the seat's user. Without one, .NET's build hangs."""
    uid, gid = (user, user) if user else (os.getuid(), os.getgid())
    return f"{USER}:x:{uid}:{gid}::{HOME}:/bin/sh\n".encode()


def _outer(
    launch: Launch, confinement: Confinement, user: int | None,
    seccomp_fd: int, passwd_fd: int, status_fd: int,
) -> list[str]:  # fmt: skip
    words = [str(find_tool("bwrap") or "bwrap"), "--die-with-parent"]
    # A container may not set a host name, so it is given this one from the start.
    if os.uname().nodename != _HOST_NAME:
        words += ["--hostname", _HOST_NAME]
    words += [f"--unshare-{namespace}" for namespace in ("ipc", "pid", "net", "uts", "cgroup-try")]
    words += ["--seccomp", str(seccomp_fd), "--json-status-fd", str(status_fd), "--cap-drop", "ALL"]
    words += ["--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"] if user else ["--unshare-user"]

    # Not --dev, which brings the user's terminal and a tmpfs with no cap.
    words += ["--proc", "/proc", "--dir", "/dev"]
    for name in _DEVICES:
        words += ["--dev-bind", f"/dev/{name}", f"/dev/{name}"]
    for name, target in _DEVICE_LINKS.items():
        words += ["--symlink", target, f"/dev/{name}"]
    words += confinement.mounts
    # This comes last, to cover the host's own where `read` shows /etc.
    words += ["--dir", "/etc", "--perms", "0444", "--ro-bind-data", str(passwd_fd), "/etc/passwd"]
    cwd = str(ORIGINALS) if confinement.copied else launch.cwd
    return [*words, "--remount-ro", "/", "--chdir", cwd, "--"]


def _inner(launch: Launch, confinement: Confinement, user: int | None) -> list[str]:
    words = [str(_helper("prlimit")), *_resource_limits(confinement), "--"]
    if user:
        drop = [f"--reuid={user}", f"--regid={user}", "--clear-groups"]
        words += [str(_helper("setpriv")), *drop, "--"]
    if confinement.copied:
        # "$1" to "$n" are the files, and the program follows them. No name is part of the script.
        count = len(confinement.copied)
        files = " ".join(f'"${{{number}}}"' for number in range(2, count + 2))
        script = f'"$0" -RP --parents -- {files} {BOT_FOLDER}; cd "$1" && shift {count + 1}'
        words += ["/bin/sh", "-c", f'{script} && exec "$@"', str(_helper("cp")), launch.cwd]
        words += confinement.copied
    # The bot's variables come last: LD_PRELOAD must not reach a program that is still root.
    variables = [f"{name}={value}" for name, value in launch.env.items()]
    # env would take a program with = in its path for one more variable.
    shield = ["/bin/sh", "-c", 'exec "$0" "$@"'] if "=" in launch.argv[0] else []
    return [*words, str(_helper("env")), "-i", "--", *variables, *shield, *launch.argv]


def _resource_limits(confinement: Confinement) -> list[str]:
    import resource  # which Windows lacks

    data_mb = limits.most_asked_mb(confinement.memory_mb)
    processes = limits.PROCESSES + limits.PROCESSES_PER_CORE * len(os.sched_getaffinity(0))
    file_mb = (
        limits.BUILD_MB if confinement.is_capped or confinement.writable else limits.SCRATCH_MB
    )
    wanted = [
        ("data", resource.RLIMIT_DATA, data_mb * 2**20),
        ("nproc", resource.RLIMIT_NPROC, processes),
        ("nofile", resource.RLIMIT_NOFILE, limits.OPEN_FILES),
        ("fsize", resource.RLIMIT_FSIZE, file_mb * 2**20),
        ("core", resource.RLIMIT_CORE, 0),
    ]
    options = []
    for name, kind, most in wanted:
        _, ours = resource.getrlimit(kind)  # a limit can only be lowered
        options.append(f"--{name}={most if ours < 0 else min(most, ours)}")
    return options


def _pipe_of(data: bytes, theirs: ExitStack) -> int:
    """Return a pipe from which bubblewrap can read `data`, which must fit in the pipe's buffer."""
    read_end, write_end = os.pipe()
    theirs.callback(os.close, read_end)
    with os.fdopen(write_end, "wb") as pipe:
        pipe.write(data)
    return read_end


def _hand_over(confinement: Confinement, user: int) -> None:
    if confinement.writable:
        os.lchown(confinement.writable, user, user)
        for folder, folders, files in os.walk(confinement.writable):
            for name in (*folders, *files):
                os.lchown(os.path.join(folder, name), user, user)


def _memory_kills() -> int:
    with suppress(FileNotFoundError, PermissionError):
        if found := re.search(rb"oom_kill (\d+)", Path("/proc/vmstat").read_bytes()):
            return int(found[1])
    return 0
