"""From a bot to its launch on this machine: find its tools, build it once, and confine it."""

import fcntl
import hashlib
import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import msgspec

from arena.bots import toolchains
from arena.bots.bot import Bot, blaming_the_bot, named_paths
from arena.bots.job import run_job
from arena.bots.launch import Confinement, Launch
from arena.bots.mounts import is_system
from arena.bots.recipe import ARENA_PYTHON, shebang
from arena.bots.sandbox import BOT_FOLDER, Sandbox
from arena.bots.snapshot import copy_files, source_folder
from arena.errors import HostError, InputError

BUILD_SECONDS = 300
BUILD_MEMORY_MB = 4096

_CONFINED = re.compile("(?i)no such file|not found|denied|read-only|network|resolve|connect")
_PROGRAM_MAGIC = (b"#!", b"\x7fELF") if sys.platform == "linux" else (b"",)


def prepare(bot: Bot, sandbox: Sandbox | None) -> Launch:
    with blaming_the_bot():
        try:
            folder = _built(bot, bot.snapshot, sandbox) if bot.snapshot else Path(bot.home)
            launch = _launch(bot, bot.command, folder, sandbox)
            msgspec.msgpack.encode(launch)  # as it will be, on its way to a worker
        except UnicodeEncodeError as error:
            raise InputError(f"the name {error.object} is not UTF-8. Rename it.") from None
    return launch


def _built(bot: Bot, snapshot: str, sandbox: Sandbox | None) -> Path:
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
    launch = _launch(bot, bot.build, folder, sandbox, building=True)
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


def _launch(
    bot: Bot, command: Sequence[str], folder: Path, sandbox: Sandbox | None, building: bool = False
) -> Launch:
    program = _find_program(bot, command[0], folder)
    is_own = program.is_relative_to(folder) and not toolchains.python_installation(program)
    tools = [] if is_own else [program]
    if "/" in command[0] and (interpreter := _check_program(program, command[0])):
        tools.append(interpreter)
    if sandbox is None:
        return Launch((str(program), *command[1:]), str(folder), bot.env, None, bot.single_file)

    # A script or a Makefile may call a compiler or an interpreter that lives outside the system.
    words = {word for argument in command[1:] for word in argument.split()}
    tools += filter(None, map(toolchains.find_tool, sorted(words & toolchains.INSTALL.keys())))
    paths: list[Path] = []
    for index, tool in enumerate(tools):
        if tool == Path(sys.executable) or tool == toolchains.find_tool(tool.name):
            tools[index] = toolchains.behind_shim(tool)
            paths += toolchains.installation(tools[index])
        elif bot.snapshot is None:  # the organiser wrote this command
            paths += toolchains.installation(tool)
        else:
            paths += _named_by_a_stranger(tool, sandbox)
    if not is_own:
        program = tools[0]

    memory_mb = sandbox.limits.memory_mb
    if building:
        memory_mb = max(memory_mb, BUILD_MEMORY_MB)
    if bot.snapshot is None:
        own = [path for path in own_paths(bot) if not toolchains.is_too_wide(path)]
        cwd, mounts = folder, sandbox.mounts(paths, own)
        mounts.make_folder(cwd)
    else:
        cwd, mounts = Path(BOT_FOLDER), sandbox.mounts(paths)
        mounts.place("--bind" if building else "--ro-bind", folder, cwd)
    return Launch(
        argv=(command[0] if is_own else str(program), *command[1:]),
        cwd=str(cwd),
        env=sandbox.environment(tools, memory_mb) | bot.env,
        confinement=Confinement(
            tuple(mounts.arguments), memory_mb, str(folder) if building else None
        ),
        single_file=bot.single_file,
    )


def own_paths(bot: Bot) -> list[Path]:
    """Where the user keeps this bot's files, which are a secret from the other bots."""
    home = Path(bot.home)
    return [home] if bot.snapshot else [home, *named_paths(bot.command, home).values()]


def _named_by_a_stranger(tool: Path, sandbox: Sandbox) -> list[Path]:
    """A bot.toml may name any Python. It must not be able to mount a rival by naming it."""
    if python := toolchains.python_installation(tool):
        return python
    if is_system(tool) or any(tool.is_relative_to(path) for path in sandbox.limits.read):
        return []
    raise InputError(
        f"it runs {tool}, which the sandbox does not show. Put that on PATH, or add its folder "
        "to `read` under [limits]. For a bot that you trust, there is --sandbox off."
    )


def _find_program(bot: Bot, word: str, folder: Path) -> Path:
    if word == ARENA_PYTHON:
        return Path(sys.executable)
    if "/" not in word:
        if not toolchains.find_tool(word) and (folder / word).is_file():
            raise InputError(f"`{word}` is not on PATH. For the bot's own file, write ./{word}.")
        return toolchains.require_tool(word)
    # A virtual environment stays where the author made it.
    for base in (folder, Path(bot.home)):
        path = Path(os.path.abspath(base / os.path.expanduser(word)))
        if path.is_file() and (base == folder or toolchains.python_installation(path)):
            return path
    advice = "Its build did not make it." if bot.build else "Does it need a `build`?"
    raise InputError(f"there is no file {word} to run. {advice if bot.snapshot else ''}".strip())


def _check_program(program: Path, word: str) -> Path | None:
    """Catch what would fail to start. Returns the interpreter, for a script."""
    if not os.access(program, os.X_OK):
        raise InputError(f"{word} is not executable. Run: chmod +x {shlex.quote(word)}")
    with program.open("rb") as file:
        if not file.read(4).startswith(_PROGRAM_MAGIC):
            raise InputError(
                f"{word} is not a program for this system. A script needs a first line such as "
                "#!/usr/bin/env python3, and a compiled bot needs its source and a `build`."
            )
    if not (line := shebang(program)):
        return None
    if "/" not in line[0]:
        return toolchains.require_tool(line[0])
    if not os.path.isfile(line[0]):
        raise InputError(f"the first line of {word} names {line[0]}, which is not installed.")
    return Path(line[0])
