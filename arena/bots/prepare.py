"""From a bot to its launch on this machine: fetch, build, and find the program."""

import re
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from arena.bots.bot import Bot, blaming_the_bot
from arena.bots.build import BuildFailed, built_folder
from arena.bots.languages.recipe import Recipe
from arena.bots.launching import Launcher
from arena.bots.packages import venvs
from arena.bots.packages.environments import Environments, NotAllowed
from arena.bots.packages.needs import CannotFetch
from arena.bots.sandbox.launch import Launch, Sandbox
from arena.bots.sandbox.running import answers_hello
from arena.errors import InputError

# Generous, since a bot that lacks a package fails at once.
_HELLO_SECONDS = 30


class Prepared(NamedTuple):
    """`recipe` is the one that worked, with its packages' versions fixed. `warning` says so if
    the bot is not quite as its author meant."""

    launch: Launch
    recipe: Recipe
    packages: dict[str, str]
    warning: str = ""


def prepare(bot: Bot, sandbox: Sandbox, environments: Environments) -> Prepared:
    """By the first of its recipes that works. If none does, the first one's failure is raised."""
    failures: list[InputError] = []
    for recipe in bot.recipes:
        if failures and not re.search(recipe.only_after, str(failures[0])):
            continue
        try:
            prepared = _with_or_without_packages(bot, recipe, sandbox, environments)
        except NotAllowed:
            raise
        except InputError as error:
            failures.append(error)
            continue
        if failures and recipe.caveat:
            if not answers_hello(prepared.launch, _HELLO_SECONDS):
                continue
            cause = str(failures[0]).partition("\n")[0].rstrip(":.")
            warning = f"{cause}, so {recipe.caveat} {prepared.warning}"
            prepared = prepared._replace(warning=warning.strip())
        for failure in failures:
            if isinstance(failure, BuildFailed):
                failure.remember()
        return prepared
    # Where a virtual environment is not at hand, it is the stand-in's failure that matters.
    raise failures[-1 if bot.venv else 0]


def _with_or_without_packages(
    bot: Bot, recipe: Recipe, sandbox: Sandbox, environments: Environments
) -> Prepared:
    """A manifest often lists what only its tests or its training need."""
    try:
        return _prepare(bot, recipe, sandbox, environments)
    except CannotFetch as error:
        try:
            bare = _prepare(bot, replace(recipe, needs=()), sandbox, environments)
        except InputError:
            raise error from None
        if not answers_hello(bare.launch, _HELLO_SECONDS):
            raise
        cause = str(error).partition("\n")[0]
        return bare._replace(
            warning=f"{cause} It starts without its packages, and so plays without."
        )


def _prepare(bot: Bot, recipe: Recipe, sandbox: Sandbox, environments: Environments) -> Prepared:
    fetched = [environments.get(needs) for needs in recipe.needs]
    with blaming_the_bot():
        launcher = Launcher(bot, _with_editable(bot, recipe), fetched, sandbox)
        try:
            root = built_folder(launcher, bot.snapshot) if bot.snapshot else None
            launch = launcher.launch(recipe.command + bot.args, root)
            launch = replace(launch, env=launch.env | bot.variant_env)
            msgspec.msgpack.encode(launch)  # as it will be, on its way to a worker
        except UnicodeEncodeError as error:
            raise InputError(f"the name {error.object} is not UTF-8. Rename it.") from None
    pairs = list(zip(recipe.needs, fetched, strict=True))
    versions = {
        name: version
        for needs, environment in pairs
        for name, version in environment.installed.versions.items()
        if name in needs.names()
    }
    fixed = tuple(replace(needs, chosen=each.installed) for needs, each in pairs)
    return Prepared(launch, replace(recipe, needs=fixed), versions)


def _with_editable(bot: Bot, recipe: Recipe) -> Recipe:
    """Its virtual environment leads to the author's folder, but it is the copy that must play."""
    own = bot.venv and venvs.editable_folders(Path(bot.venv), Path(bot.home, recipe.folder))
    if not own:
        return recipe
    folders = (*recipe.paths.get("PYTHONPATH", ()), *own)
    return replace(recipe, paths=recipe.paths | {"PYTHONPATH": folders})
