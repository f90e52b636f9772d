"""How a bot is built and started."""

from msgspec import Struct

from arena.bots.packages.npm import NpmNeeds
from arena.bots.packages.pip import PipNeeds

Command = tuple[str, ...]


class Recipe(Struct, frozen=True):
    """Commands run in `folder`, and every other path is from there.

    `links` and `files` are added to the bot's copy before it is built. `paths` go in front of
    search paths such as PYTHONPATH. `language` names who looks at the copy before and after.

    A bot has a list of these, and plays by the first that works. A later one is tried only if
    its `only_after` matches what went wrong, and its `caveat` then tells the user what was done.
    """

    command: Command
    build: tuple[Command, ...] = ()
    folder: str = "."
    language: str = ""
    needs: tuple[PipNeeds | NpmNeeds, ...] = ()
    links: dict[str, str] = {}
    files: dict[str, str] = {}
    paths: dict[str, tuple[str, ...]] = {}
    only_after: str = ""
    caveat: str = ""
