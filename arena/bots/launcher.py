"""How one of a bot's commands starts on this machine, confined or not."""

import sys
from collections.abc import Sequence
from pathlib import Path

from arena.bots.bot import Bot, named_paths
from arena.bots.languages import toolchains
from arena.bots.programs import check_program, find_program
from arena.bots.sandbox.confined import BOT_FOLDER, Sandbox
from arena.bots.sandbox.launch import Confinement, Launch
from arena.bots.sandbox.mounts import is_system
from arena.errors import InputError

BUILD_MEMORY_MB = 4096


def launch_of(
    bot: Bot, command: Sequence[str], folder: Path, sandbox: Sandbox | None, building: bool = False
) -> Launch:
    program = find_program(bot, command[0], folder)
    is_own = program.is_relative_to(folder) and not toolchains.python_installation(program)
    tools = [] if is_own else [program]
    if "/" in command[0] and (interpreter := check_program(program, command[0])):
        tools.append(interpreter)
    if sandbox is None:
        return Launch((str(program), *command[1:]), str(folder), bot.env, None, bot.single_file)

    tools, paths = _toolchain(bot, command, tools, sandbox)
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


def _toolchain(
    bot: Bot, command: Sequence[str], tools: list[Path], sandbox: Sandbox
) -> tuple[list[Path], list[Path]]:
    """The real programs behind `tools`, and the paths that they need inside the sandbox."""
    # A script or a Makefile may call a compiler or an interpreter that lives outside the system.
    words = {word for argument in command[1:] for word in argument.split()}
    called = map(toolchains.find_tool, sorted(words & toolchains.INSTALL.keys()))
    tools = [*tools, *filter(None, called)]
    paths: list[Path] = []
    for index, tool in enumerate(tools):
        if tool == Path(sys.executable) or tool == toolchains.find_tool(tool.name):
            tools[index] = toolchains.behind_shim(tool)
            paths += toolchains.installation(tools[index])
        elif bot.snapshot is None:  # the organiser wrote this command
            paths += toolchains.installation(tool)
        else:
            paths += _named_by_a_stranger(tool, sandbox)
    return tools, paths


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
