"""A recipe, written out as a bot.toml that its author can save."""

import json
import posixpath
import shlex
from collections.abc import Sequence

from arena.bots.languages.recipe import HERE, Command, Recipe
from arena.bots.toolchains import ARENA_PYTHON
from arena.errors import InputError
from arena.text import listing, set_in, shorten


class Unclear(InputError):
    """The error for a project in which several programs could be the bot.

    `recipe` is for the first of `names`. `landmark` is a file or folder beside which a bot.toml
    should go.
    """

    def __init__(self, names: Sequence[str], recipe: Recipe, landmark: str) -> None:
        super().__init__(
            f"any of {shorten(listing(names), 400)} could be the bot. Say which with a bot.toml "
            f"beside {landmark}.\nFor {names[0]}, that is:{as_bot_toml(recipe)}"
        )


def offer_of(recipe: Recipe) -> str:
    """Return the text that offers a recipe's plainer one after a failed build, or "" if it has
    none."""
    if not recipe.offer:
        return ""
    place = "its top folder" if recipe.folder == "." else recipe.folder
    lines = as_bot_toml(recipe.offer.recipe)
    return f"To {recipe.offer.purpose}, save this as bot.toml in {place}:{lines}"


def as_bot_toml(recipe: Recipe) -> str:
    """Return the recipe as the lines of a bot.toml, indented to follow a message."""
    there = [f"cd {shlex.quote(recipe.folder)}"] if recipe.folder != "." else []
    build = [*_linking(recipe.links)]
    for name, text in recipe.files.items():
        build.append(shlex.join(["mkdir", "-p", posixpath.dirname(name) or "."]))
        build.append(f"printf %s {shlex.quote(text)} >{shlex.quote(name)}")
    build += (shlex.join(step).replace(HERE, "'\"$PWD\"'") for step in recipe.build)
    build += _linking(recipe.data_links)

    command = recipe.command
    if command[0] == ARENA_PYTHON:  # -P is too new for some other Pythons
        command = ("python3", *(word for word in command[1:] if word != "-P"))
    paths = ":".join(recipe.paths.get("PYTHONPATH", ()))
    setting_up = list(there)
    if paths:
        setting_up.append(f"export PYTHONPATH={shlex.quote(paths)}:$PYTHONPATH")
    start = [*setting_up, f"exec {shlex.join(command)}"]
    lines = [f"command = {_spelt(start, command if not setting_up else None)}"]
    if build:
        is_plain = len(build) == len(recipe.build) == 1 and not there and "$PWD" not in build[0]
        lines.append(f"build = {_spelt([*there, *build], recipe.build[0] if is_plain else None)}")
    return set_in("\n".join(lines))


def _linking(links: dict[str, str]) -> list[str]:
    steps = []
    for name, target in links.items():
        if folder := posixpath.dirname(name):
            steps.append(shlex.join(["mkdir", "-p", folder]))
            target = "../" * (folder.count("/") + 1) + target
        steps.append(shlex.join(["ln", "-s", "--", target, name]))
    return steps


def _spelt(steps: list[str], plain: Command | None) -> str:
    """Return a TOML value: the `plain` command if there is one, or else a shell that runs
    `steps`."""
    value = shlex.join(plain) if plain else ["sh", "-c", " && ".join(steps)]
    return json.dumps(value, ensure_ascii=False)
