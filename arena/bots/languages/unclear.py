"""Choosing one of several programs, and what to say when that can't be done."""

import json
import posixpath
import shlex
from collections.abc import Callable, Sequence
from typing import TypeVar

from arena.bots.languages.recipe import Command, Recipe
from arena.bots.toolchains import ARENA_PYTHON
from arena.errors import InputError
from arena.text import listing, shorten

Choice = TypeVar("Choice")


def narrowed(choices: Sequence[Choice], *tests: Callable[[Choice], object]) -> list[Choice]:
    """Those that pass each test in turn, skipping any test that none passes."""
    left = list(choices)
    for test in tests:
        left = (list(filter(test, left)) or left) if len(left) > 1 else left
    return left


class Unclear(InputError):
    """`recipe` is for the first of `names`. Its `folder` is from where the bot.toml will be."""

    def __init__(self, names: Sequence[str], recipe: Recipe) -> None:
        lines = "".join(f"\n    {line}" for line in _as_bot_toml(recipe))
        super().__init__(
            f"any of {shorten(listing(names), 400)} could be the bot. Say which with a bot.toml "
            f"at its top. For {names[0]}, that is:{lines}"
        )


def _as_bot_toml(recipe: Recipe) -> list[str]:
    there = [f"cd {shlex.quote(recipe.folder)}"] if recipe.folder != "." else []
    links = []
    for name, target in recipe.links.items():
        folder = posixpath.dirname(name) or "."
        text = posixpath.relpath(f"/{recipe.folder}/{target}", f"/{recipe.folder}/{folder}")
        links += [shlex.join(["mkdir", "-p", folder]), shlex.join(["ln", "-s", text, name])]
    command = tuple("python3" if word == ARENA_PYTHON else word for word in recipe.command)
    command = tuple(word for word in command if word != "-P" or command[0] != "python3")
    paths = ":".join(recipe.paths.get("PYTHONPATH", ()))
    settings = [f"export PYTHONPATH={shlex.quote(paths)}:$PYTHONPATH"] if paths else []
    lines = [f"command = {_spelt([*there, *settings], [command], 'exec ')}"]
    if links or recipe.build:
        lines.append(f"build = {_spelt([*there, *links], recipe.build)}")
    return lines


def _spelt(first: list[str], commands: Sequence[Command], last: str = "") -> str:
    steps = [*first, *(last + shlex.join(command) for command in commands)]
    value = shlex.join(commands[0]) if len(steps) == 1 else ["sh", "-c", " && ".join(steps)]
    return json.dumps(value, ensure_ascii=False)
