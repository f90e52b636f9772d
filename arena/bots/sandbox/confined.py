"""Whether bots are confined on this machine, and what each is shown."""

import errno
import os
import sys
from collections.abc import Callable, Collection, Iterable
from functools import cache
from pathlib import Path

from arena.bots.languages.toolchains import find_tool, search_path
from arena.bots.sandbox import seccomp
from arena.bots.sandbox.child import SandboxFailure
from arena.bots.sandbox.job import run_job
from arena.bots.sandbox.launch import Confinement, Launch
from arena.bots.sandbox.limits import Limits
from arena.bots.sandbox.mounts import Mounts, Secrets, is_system
from arena.bots.source.snapshot import cache_folder
from arena.errors import HostError

# Where a snapshot appears inside, so that no path tells a bot whose machine it is on.
BOT_FOLDER = "/bot"
# These pass, so they stop a run and must not switch its sandbox off.
_SHORTAGES = (errno.EAGAIN, errno.ENOMEM, errno.EMFILE, errno.ENFILE)


class Sandbox:
    def __init__(self, limits: Limits, secrets: Iterable[str | Path] = ()) -> None:
        self.limits = limits
        self._secrets = Secrets([cache_folder(), *secrets])

    def mounts(self, paths: Iterable[Path], own: Collection[Path] = ()) -> Mounts:
        mounts = Mounts(self._secrets, own)
        mounts.show([*paths, *own, *map(Path, self.limits.read)])
        return mounts

    def environment(self, tools: Iterable[Path], memory_mb: int) -> dict[str, str]:
        readable = [
            folder
            for folder in search_path()
            if any(Path(folder).is_relative_to(path) for path in self.limits.read)
        ]
        own = [str(tool.parent) for tool in tools if not is_system(tool)]
        system = ["/usr/local/bin", "/usr/bin", "/bin"]
        return {
            "PATH": ":".join(dict.fromkeys([*own, *readable, *system])),
            "HOME": "/tmp",
            "USER": "bot",
            "LANG": "C.UTF-8",
            "OMP_NUM_THREADS": str(self.limits.cores),
            # A JVM sizes its heap by the host's memory unless it is told the limit.
            "JAVA_TOOL_OPTIONS": f"-XX:MaxRAM={memory_mb}m -XX:MaxRAMPercentage=60",
        }


def open_sandbox(
    limits: Limits, secrets: Iterable[str | Path], warn: Callable[[str], None]
) -> Sandbox | None:
    """The sandbox that `limits` asks for, if this machine has one."""
    if limits.sandbox == "off":
        return None
    problem = why_unavailable()
    if problem is None:
        return Sandbox(limits, secrets)
    if limits.sandbox == "required":
        raise HostError(f"The sandbox is required, but {problem}")
    warn(
        f"Bots will run without a sandbox, able to do all that you can: {problem} "
        "For bots that you trust, --sandbox off silences this."
    )
    return None


@cache
def why_unavailable() -> str | None:
    """The self-test: confine a real process just as a bot would be."""
    if sys.platform != "linux":
        return "it needs Linux."
    if not seccomp.is_supported():
        return "it needs an x86-64 or 64-bit Arm processor."
    if not find_tool("bwrap"):
        return "bubblewrap is not installed (apt-get install bubblewrap)."
    confinement = Confinement(tuple(Mounts(Secrets([])).arguments), Limits().memory_mb)
    try:
        problem, log = run_job(Launch(("/bin/sh", "-c", ":"), "/", {}, confinement), 30)
        if problem is None:
            return None
        failure = log.text().strip() or problem
    except SandboxFailure as error:
        failure = error.args[0]
        if failure.endswith(tuple(map(os.strerror, _SHORTAGES))):
            raise
    return (
        f"its self-test failed ({failure}). It needs bubblewrap 0.7 or later, util-linux, and "
        "leave to create namespaces: on Ubuntu 24.04 an AppArmor profile for bwrap, and in a "
        "container the right privileges. See docs/sandbox.md."
    )
