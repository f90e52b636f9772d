"""How a bot is built and started. A bot has one recipe, and if that fails it does not play."""

from msgspec import Struct

from arena.bots.packages.npm import NpmNeeds
from arena.bots.packages.pip import PipNeeds

Command = tuple[str, ...]

# What a compiler is told to make, where no manifest names it.
PROGRAM = "./arena-bot"
# In a word of a build, this stands for the full path of its folder. No user's word has a NUL.
HERE = "\0"


class Recipe(Struct, frozen=True):
    """Commands run in `folder`, and every other path is from there."""

    command: Command
    build: tuple[Command, ...] = ()
    folder: str = "."
    language: str = ""
    """Names the `Language` that looks at the bot's copy before and after its build."""
    needs: tuple[PipNeeds | NpmNeeds, ...] = ()
    links: dict[str, str] = {}
    files: dict[str, str] = {}
    """These two are added to the bot's copy before it is built."""
    data_links: dict[str, str] = {}
    """These are added after it is built, so that no build takes them for its own."""
    paths: dict[str, tuple[str, ...]] = {}
    """Folders that go in front of search paths such as PYTHONPATH."""
    other_mains: tuple[str, ...] = ()
    """The main files of any other programs that the build makes."""
    offer: "Offer | None" = None


class Offer(Struct, frozen=True):
    """A plainer recipe, which is never played. It is shown as a bot.toml if the build fails.
    `purpose` follows "To"."""

    purpose: str
    recipe: Recipe
