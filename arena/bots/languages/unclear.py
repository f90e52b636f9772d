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
    """`recipe` is for the first of `names`. `landmark` is any file, named from the snapshot's top,
    which may lie some folders deep in what its author handed in."""

    OPENING = "any of "

    def __init__(self, names: Sequence[str], recipe: Recipe, landmark: str) -> None:
        lines = "".join(f"\n    {line}" for line in _as_bot_toml(recipe))
        super().__init__(
            f"{self.OPENING}{shorten(listing(names), 400)} could be the bot. Say which with a "
            f"bot.toml beside {landmark.partition('/')[0]}. For {names[0]}, that is:{lines}"
        )


def _as_bot_toml(recipe: Recipe) -> list[str]:
    there = [f"cd {shlex.quote(recipe.folder)}"] if recipe.folder != "." else []
    added = []
    for name, target in recipe.links.items():
        folder = posixpath.dirname(name) or "."
        text = posixpath.relpath(f"/{recipe.folder}/{target}", f"/{recipe.folder}/{folder}")
        added += [shlex.join(["mkdir", "-p", folder]), shlex.join(["ln", "-s", text, name])]
    for name, text in recipe.files.items():
        added.append(shlex.join(["mkdir", "-p", posixpath.dirname(name)]))
        added.append(f"printf %s {shlex.quote(text)} >{shlex.quote(name)}")
    command = tuple("python3" if word == ARENA_PYTHON else word for word in recipe.command)
    command = tuple(word for word in command if word != "-P" or command[0] != "python3")
    paths = ":".join(recipe.paths.get("PYTHONPATH", ()))
    settings = [f"export PYTHONPATH={shlex.quote(paths)}:$PYTHONPATH"] if paths else []
    lines = [f"command = {_spelt([*there, *settings], [command], 'exec ')}"]
    if added or recipe.build:
        lines.append(f"build = {_spelt([*there, *added], recipe.build)}")
    return lines


def _spelt(first: list[str], commands: Sequence[Command], last: str = "") -> str:
    steps = [*first, *(last + shlex.join(command) for command in commands)]
    value = shlex.join(commands[0]) if len(steps) == 1 else ["sh", "-c", " && ".join(steps)]
    return json.dumps(value, ensure_ascii=False)
