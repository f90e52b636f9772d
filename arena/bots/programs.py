"""The program that a command names, and what would keep it from starting."""

import os
import shlex
import sys
from pathlib import Path

from arena.bots.bot import Bot
from arena.bots.languages import toolchains
from arena.bots.languages.recipe import ARENA_PYTHON, shebang
from arena.errors import InputError

_PROGRAM_MAGIC = (b"#!", b"\x7fELF") if sys.platform == "linux" else (b"",)


def find_program(bot: Bot, word: str, folder: Path) -> Path:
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


def check_program(program: Path, word: str) -> Path | None:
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
