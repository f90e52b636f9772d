"""The sandbox: what each program is shown, and whether this machine can confine one at all."""

import errno
import os
import sys
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

from arena import shipped
from arena.bots import cache as bot_cache
from arena.bots.sandbox import bubblewrap, seccomp
from arena.bots.sandbox.child import SandboxFailure
from arena.bots.sandbox.launch import Confinement, Launch, Program, Sandbox
from arena.bots.sandbox.limits import BUILD_MB, BUILD_MEMORY_MB, SCRATCH_MB, Limits
from arena.bots.sandbox.mounts import Mounts, Secrets, can_cap_scratch
from arena.bots.sandbox.running import run_to_end
from arena.bots.sandbox.runtimes import limit_variables
from arena.bots.sandbox.unconfined import Unconfined
from arena.bots.sandbox.working_folder import BOT_FOLDER, open_in_place, open_snapshot
from arena.bots.toolchains import find_tool, is_system, is_too_wide, search_path
from arena.errors import HostError
from arena.options import Message, Option
from arena.system import system

NEEDS_LINUX = "it needs Linux, which the arena's container has: see docs/container.md."
# These shortages are temporary, so they stop a run and must not switch its sandbox off.
_SHORTAGES = (errno.EAGAIN, errno.ENOMEM, errno.EMFILE, errno.ENFILE)
# Go runs a compiler for each core, and each has threads for each core. On a large machine, that
# would pass the limit on processes.
_GO_BUILD_CORES = 4


class Confined(Sandbox):
    confines = True

    def __init__(self, limits: Limits, secrets: Iterable[str | Path] = ()) -> None:
        super().__init__(limits)
        self._secrets = Secrets([bot_cache.folder(), *secrets])

    def library(self) -> Path:
        return Path("/packages/library")

    def place_of(self, packages: Path) -> Path:
        return Path("/packages", packages.name)

    def launch(self, program: Program) -> Launch:
        root, cwd, is_build = program.root, program.cwd, program.is_build
        memory_mb = max(self.limits.memory_mb, BUILD_MEMORY_MB if is_build else 0)
        own = [path for path in program.own if not is_too_wide(path)]
        mounts = Mounts(self._secrets, BUILD_MB if is_build else SCRATCH_MB, own)
        mounts.show([*program.shown, *bubblewrap.helpers(), *own, *map(Path, self.limits.read)])
        # An editable install puts this folder on Python's path, and 3.15 complains if it is
        # missing.
        if Path(sys.prefix) in program.shown:
            mounts.make_folder(shipped.ROOT)
        mounts.place("--ro-bind", shipped.PACKAGE, self.library() / "arena")
        for packages in program.packages:
            mounts.place("--ro-bind", packages, self.place_of(packages))
        copied: list[str] = []
        if root is None:
            open_in_place(mounts, cwd)
        elif is_build:
            mounts.place("--bind", root, BOT_FOLDER)
        else:
            copied = open_snapshot(mounts, root)
        confinement = Confinement(
            mounts.arguments(), memory_mb, tuple(map(str, mounts.scratch)),
            can_cap_scratch(), str(root) if is_build else None, tuple(copied),
        )  # fmt: skip
        inside = BOT_FOLDER / cwd.relative_to(root) if root else cwd
        env = self._environment(program, memory_mb) | program.env
        return Launch(program.argv, str(inside), env, confinement)

    def _environment(self, program: Program, memory_mb: int) -> dict[str, str]:
        readable = [
            folder
            for folder in search_path()
            if any(Path(folder).is_relative_to(path) for path in self.limits.read)
        ]
        own = [str(tool.parent) for tool in program.tools if not _is_on_usual_path(tool)]
        helpers = (str(tool.parent) for tool in bubblewrap.helpers())
        return {
            "PATH": ":".join(dict.fromkeys([*own, *readable, *_USUAL_PATH, *helpers])),
            "HOME": bubblewrap.HOME,
            "USER": bubblewrap.USER,
            "LANG": "C.UTF-8",
            **limit_variables(program, self.limits.cores, memory_mb),
            # Otherwise .NET keeps its compiled code in a file, which the limits on /tmp would cap.
            "DOTNET_EnableWriteXorExecute": "0",
            **({"GOMAXPROCS": str(_GO_BUILD_CORES)} if program.is_build else {}),
        }


_USUAL_PATH = ("/usr/local/bin", "/usr/bin", "/bin")


def _is_on_usual_path(tool: Path) -> bool:
    return str(tool.parent) in _USUAL_PATH and is_system(tool)


def open_sandbox(
    limits: Limits, secrets: Iterable[str | Path], warn: Callable[[str], None]
) -> Sandbox:
    """Return the sandbox that `limits` asks for, if this machine has it.

    If not, raise `HostError` when it is required, and otherwise warn and return `Unconfined`.
    """
    if limits.sandbox == "off":
        return Unconfined(limits)
    problem = why_unavailable()
    if problem is None:
        return Confined(limits, secrets)
    if limits.sandbox == "required":
        raise HostError(f"The sandbox is required, but {problem}")
    warn(
        Message(
            f"Bots will run without a sandbox, able to do all that you can: {problem} "
            "For bots that you trust, ",
            Option("sandbox", "off"),
            " silences this.",
        )
    )
    return Unconfined(limits)


@cache
def why_unavailable() -> str | None:
    """Return why this machine has no sandbox, or None if it has one. The self-test confines a real
    process just as a bot would be."""
    if not system.can_confine:
        return NEEDS_LINUX
    if not seccomp.is_supported():
        return "it needs an x86-64 or 64-bit Arm processor."
    if not find_tool("bwrap"):
        return "bubblewrap is not installed (apt-get install bubblewrap)."
    mounts = Mounts(Secrets([]), SCRATCH_MB)
    mounts.show(bubblewrap.helpers())
    confinement = Confinement(mounts.arguments(), Limits().memory_mb)
    try:
        problem, log = run_to_end(Launch(("/bin/sh", "-c", ":"), "/", {}, confinement), 30)
        if problem is None:
            return None
        failure = log.text().strip() or problem
    except SandboxFailure as error:
        failure = error.args[0]
        if failure.endswith(tuple(map(os.strerror, _SHORTAGES))):
            raise
    return (
        f"its self-test failed ({failure}). It needs bubblewrap 0.5 or later, util-linux, and "
        "permission to create namespaces. On Ubuntu 24.04 that takes an AppArmor profile for "
        "bwrap, and in a container the right privileges. See docs/sandbox.md."
    )
