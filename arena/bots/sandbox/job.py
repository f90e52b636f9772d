"""Running a program to its end, such as a compiler, within limits of time, memory and disk."""

import os
import select
import time
from pathlib import Path

from arena.bots.sandbox.bubblewrap import BUILD_MB
from arena.bots.sandbox.child import Child, SandboxFailure, Unstartable, describe_exit
from arena.bots.sandbox.launch import Launch
from arena.bots.sandbox.log import Log
from arena.bots.sandbox.usage import measure

_LOOK_S = 0.1
_MAX_BUILT_FILES = 100_000


def run_job(launch: Launch, seconds: float) -> tuple[str | None, Log]:
    """What went wrong, if anything, and all that it printed."""
    log = Log()
    try:
        child = Child(launch)
    except Unstartable as error:
        return f"could not start: {error}", log
    try:
        child.close_input()
        problem = _watch(child, log, seconds)
        if child.sandbox_failed():
            raise SandboxFailure(log.ending(1).strip())
        return problem, log
    finally:
        child.kill()


def _watch(child: Child, log: Log, seconds: float) -> str | None:
    start = looked = time.monotonic()
    pipes = select.poll()
    for fd in (child.stdout, child.stderr):
        pipes.register(fd, select.POLLIN)
    while True:
        status = child.exit_status()
        ready = pipes.poll(0 if status is not None else 2)
        for fd, _ in ready:
            if data := os.read(fd, 2**16):
                log.add(data)
            else:
                pipes.unregister(fd)
        if status is not None:
            return describe_exit(status) if status else _excess(child)
        if (now := time.monotonic()) > start + seconds:
            return f"did not finish within {seconds:g} s"
        if now > looked + _LOOK_S:
            if excess := _excess(child):
                return excess
            looked = time.monotonic()


def _excess(child: Child) -> str | None:
    if not (confinement := child.confinement):
        return None
    root = child.sandbox_root()
    usage = measure(root, confinement.memory_mb) if root else None
    if usage and usage.memory_mb > confinement.memory_mb:
        return f"took over {confinement.memory_mb:,} MB of memory"
    if confinement.writable and _is_overfull(Path(confinement.writable)):
        return f"wrote over {BUILD_MB:,} MB or {_MAX_BUILT_FILES:,} files"
    return None


def _is_overfull(folder: Path) -> bool:
    size = files = 0
    folders = [str(folder)]
    while folders:
        try:
            with os.scandir(folders.pop()) as entries:
                for entry in entries:
                    size += entry.stat(follow_symlinks=False).st_blocks * 512
                    files += 1
                    if size > BUILD_MB * 2**20 or files > _MAX_BUILT_FILES:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
        except FileNotFoundError:
            continue
        except OSError:  # a folder that we can't look into could hold anything
            return True
    return False
