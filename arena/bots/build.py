"""The copy of a snapshot that a bot runs in, built once."""

import fcntl
import hashlib
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

from arena.bots.bot import Bot
from arena.bots.languages import toolchains
from arena.bots.launcher import launch_of
from arena.bots.sandbox.confined import Sandbox
from arena.bots.sandbox.job import run_job
from arena.bots.source.snapshot import copy_files, source_folder
from arena.errors import HostError, InputError

BUILD_SECONDS = 300

_CONFINED = re.compile("(?i)no such file|not found|denied|read-only|network|resolve|connect")


def built_folder(bot: Bot, snapshot: str, sandbox: Sandbox | None) -> Path:
    """The copy that the bot runs in. Builds bake paths in, so each mode has its own."""
    source = source_folder(snapshot)
    recipe = hashlib.sha256(shlex.join(bot.build).encode()).hexdigest()[:8]
    folder = source.with_name(f"{'confined' if sandbox else 'plain'}-{recipe}")
    done = folder.with_suffix(".done")
    with folder.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if done.exists() and folder.is_dir():
            return folder
        done.unlink(missing_ok=True)
        _remove(folder)
        files = (path for path in source.rglob("*") if path.is_file())
        copy_files({str(path.relative_to(source)): path for path in files}, folder)
        try:
            if bot.build:
                _build(bot, folder, sandbox)
        except BaseException:
            _remove(folder)
            raise
        done.touch()
    return folder


def _build(bot: Bot, folder: Path, sandbox: Sandbox | None) -> None:
    launch = launch_of(bot, bot.build, folder, sandbox, building=True)
    problem, log = run_job(launch, BUILD_SECONDS)
    if sandbox:
        # The seat that plays is another user than the one that built. chmod follows no link here.
        _system("chmod", "-R", "u+rwX,go+rX,ug-s", folder)
        # A pipe or a socket works even on a read-only mount, and would join the bot's seats.
        _system("find", folder, "(", "-type", "p", "-o", "-type", "s", ")", "-delete")
    if problem is None:
        return
    if "No space left on device" in log.text() and shutil.disk_usage(folder).free < 2**26:
        raise HostError(f"The disk is full, so {bot.name} could not be built.")
    advice = ""
    if any("*" in word for word in bot.build) and "-c" not in bot.build:
        advice += '\nNo shell runs `build`, so * is not expanded. Write ["sh", "-c", "..."].'
    if "undefined reference" in log.text():
        advice += "\nDoes `build` list every source file and library?"
    elif sandbox and _CONFINED.search(log.text()):
        advice += "\nIt was built in the sandbox, with no network and only its own files."
    raise InputError(f"its build, `{shlex.join(bot.build)}`, {problem}:{log.ending(25)}{advice}")


def _remove(folder: Path) -> None:
    """A build may leave folders that are closed, or too deep for `shutil.rmtree`."""
    if folder.exists():
        _system("chmod", "-R", "u+rwX", folder)
        _system("rm", "-rf", folder)


def _system(*command: str | Path) -> None:
    path = ":".join([os.defpath, *toolchains.search_path()])
    subprocess.run(command, env={"PATH": path}, capture_output=True)
