"""`--debug`: a bot that runs from its author's folder, so that a debugger knows its files.

It is still built in the cache, so nothing is written to the author's folder. The folder `python`,
beside this file, goes on its PYTHONPATH.
"""

import filecmp
import os
import shlex
from pathlib import Path

from msgspec.structs import replace

from arena.bots.bot import Bot
from arena.bots.languages.recipe import HERE, Command
from arena.bots.packages.environments import Environments
from arena.bots.prepare import Prepared, prepare
from arena.bots.sandbox.launch import Sandbox
from arena.errors import InputError

_PYTHON_HOOK = Path(__file__).with_name("python")
_C_COMPILERS = ("cc", "c++", "gcc", "g++", "clang", "clang++")


def prepare_to_debug(bot: Bot, sandbox: Sandbox, environments: Environments) -> Prepared:
    home = Path(bot.home).parent if bot.single_file else Path(bot.home)
    if not home.is_dir():
        raise InputError("--debug runs a bot from its own folder. Unpack it, and name that.")
    own = Path(os.path.normpath(home / bot.recipe.folder))
    build = tuple(_with_symbols(command, own) for command in bot.recipe.build)
    for_tools = {"CFLAGS": "-g", "CXXFLAGS": "-g", "CARGO_PROFILE_RELEASE_DEBUG": "true"}
    for_tools["CARGO_PROFILE_RELEASE_OPT_LEVEL"] = "0"
    bot = replace(bot, recipe=replace(bot.recipe, build=build), env=for_tools | bot.env)
    prepared = prepare(bot, sandbox, environments)
    launch, recipe = prepared.launch, prepared.recipe
    copy = Path(launch.cwd)
    if not (bot.snapshot and own.is_dir()):
        own = copy

    def moved(word: str) -> str:
        """Return the word, with a path in the copy changed to the author's own file, unless the
        build has made or changed that file."""
        path = Path(os.path.normpath(copy / word))
        if not (word and path.is_relative_to(copy) and os.path.exists(path)):
            return word
        theirs = own / path.relative_to(copy)
        is_same = path.is_file() and theirs.is_file() and filecmp.cmp(path, theirs, shallow=False)
        return str(theirs if is_same or (theirs.exists() and not recipe.build) else path)

    def all_moved(text: str) -> str:
        return os.pathsep.join(map(moved, text.split(os.pathsep)))

    # After -m comes a module, even if a folder has that name.
    pairs = zip(("", *launch.argv), launch.argv, strict=False)
    argv = tuple(word if before == "-m" else all_moved(word) for before, word in pairs)
    env = {k: all_moved(v) if k.endswith("PATH") else v for k, v in launch.env.items()}
    env["PYTHONPATH"] = os.pathsep.join([str(_PYTHON_HOOK), *filter(None, [env.get("PYTHONPATH")])])
    return prepared._replace(
        launch=replace(launch, argv=argv, cwd=str(own), env=env, is_attended=True),
        warning=f"It runs in {own}, as: {shlex.join(argv)}",
    )


def _with_symbols(command: Command, home: Path) -> Command:
    """Return a build command with debugging symbols, and without optimisation, which would hide
    variables and lines."""
    tool, sources = Path(command[0]).name, f"{HERE}={home}"
    if tool in _C_COMPILERS:
        return (*command, "-g", "-O0", f"-fdebug-prefix-map={sources}")
    if tool == "rustc":
        plain = (word for word in command if word not in ("-O", "-g"))
        return (*plain, "-g", f"--remap-path-prefix={sources}")
    return (command[0], "-g", *command[1:]) if tool == "javac" else command
