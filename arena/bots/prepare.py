"""Preparing a bot to launch on this machine: fetching, building, and finding its program."""

from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from arena.bots.bot import Bot, blaming_the_bot
from arena.bots.build import built_folder
from arena.bots.languages.recipe import Recipe
from arena.bots.launching import Launcher
from arena.bots.packages import venvs
from arena.bots.packages.environments import Environments
from arena.bots.sandbox.launch import Launch, Sandbox
from arena.errors import InputError


class Prepared(NamedTuple):
    """A bot that is ready to start here. `recipe` has its packages' versions fixed, and `warning`
    is for the bot's author."""

    launch: Launch
    recipe: Recipe
    packages: dict[str, str]
    warning: str = ""


def prepare(bot: Bot, sandbox: Sandbox, environments: Environments) -> Prepared:
    """Fetch a bot's packages, build it, and return its launch.

    Raises `InputError` if the bot is to blame, and `HostError` if this machine is.
    """
    if bot.stand_in and not Path(bot.venv or "", "pyvenv.cfg").is_file():
        bot = replace(bot, recipe=bot.stand_in, venv=None)
    recipe = bot.recipe
    fetched = [environments.get(needs) for needs in recipe.needs]
    with blaming_the_bot():
        launcher = Launcher(replace(bot, recipe=_with_editable(bot, recipe)), fetched, sandbox)
        try:
            root = built_folder(launcher, bot.snapshot) if bot.snapshot else None
            launch = launcher.launch(recipe.command + bot.args, root)
            launch = replace(launch, env=launch.env | bot.variant_env)
            msgspec.msgpack.encode(launch)  # fail now if it can't be sent to a worker
        except UnicodeEncodeError as error:
            raise InputError(f"the name {error.object} is not UTF-8. Rename it.") from None
    pairs = list(zip(recipe.needs, fetched, strict=True))
    versions = {
        name: version
        for needs, environment in pairs
        for name, version in environment.installed.versions.items()
        if name in needs.names()
    }
    fixed = tuple(replace(needs, chosen=environment.installed) for needs, environment in pairs)
    return Prepared(launch, replace(recipe, needs=fixed), versions)


def _with_editable(bot: Bot, recipe: Recipe) -> Recipe:
    """Return the recipe with the folders of the bot's editable install on PYTHONPATH.

    Its virtual environment leads to the author's folder, but it is the copy that must play.
    """
    own = bot.venv and venvs.editable_folders(Path(bot.venv), Path(bot.home, recipe.folder))
    if not own:
        return recipe
    folders = (*recipe.paths.get("PYTHONPATH", ()), *own)
    return replace(recipe, paths=recipe.paths | {"PYTHONPATH": folders})
