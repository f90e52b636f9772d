"""The recipe that builds and starts a bot. A bot has one, and if it fails the bot can't play."""

from msgspec import Struct

from arena.bots.packages.npm import NpmNeeds
from arena.bots.packages.pip import PipNeeds

Command = tuple[str, ...]

# What a compiler is told to make, where no manifest names it.
PROGRAM = "./arena-bot"
# In a word of a build, this stands for the full path of its folder. No user's word has a NUL.
HERE = "\0"


class Recipe(Struct, frozen=True):
    """The commands that build and start a bot. They run in `folder`, and every other path is
    relative to that."""

    command: Command
    build: tuple[Command, ...] = ()
    folder: str = "."
    language: str = ""
    """The name of the `Language` that looks at the bot's copy before and after its build."""
    needs: tuple[PipNeeds | NpmNeeds, ...] = ()
    links: dict[str, str] = {}
    files: dict[str, str] = {}
    """The `links` and `files` are added to the bot's copy before it is built."""
    data_links: dict[str, str] = {}
    """Links that are added after the build, so that no build takes them for its own."""
    paths: dict[str, tuple[str, ...]] = {}
    """Folders that go in front of search paths such as PYTHONPATH."""
    other_mains: tuple[str, ...] = ()
    """The main files of any other programs that the build makes."""
    offer: "Offer | None" = None


class Offer(Struct, frozen=True):
    """A plainer recipe, which is never played. It is shown as a bot.toml if the build fails.
    `purpose` completes a sentence that starts with "To"."""

    purpose: str
    recipe: Recipe
