"""A bot away from where its author keeps it: handed in, or on a cluster's worker."""

import io
import math
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import IO

from msgspec.structs import replace

from arena.bots import cache
from arena.bots.bot import Bot, admit, blaming_the_bot
from arena.bots.languages.recipe import Recipe
from arena.bots.languages.recognise import is_code
from arena.bots.packages import venvs
from arena.bots.sandbox.mounts import Secrets
from arena.bots.source import archives
from arena.bots.source.credentials import drop_credentials
from arena.bots.source.entry import Entry
from arena.bots.source.files import Files, bot_files
from arena.bots.source.fingerprint import named_paths
from arena.bots.source.snapshot import keep, source_folder, unwrapped
from arena.bots.toolchains import is_system, is_too_wide, python_installation
from arena.errors import HostError, InputError

_EMPTY_ZIP_BYTES = 22


@contextmanager
def handed_in(bot: Bot, name: str, carry_all: bool = False) -> Iterator[Path]:
    """Yield a folder called `name` that is the same bot wherever it is put.

    With `carry_all`, the stand-in for its virtual environment has every package's files, and needs
    no index.
    """
    assert bot.snapshot
    with cache.scratch_folder() as scratch, blaming_the_bot():
        files = bot_files(source_folder(bot.snapshot))
        if bot.venv:
            project = Path(bot.home, bot.recipe.folder)
            stand_in = venvs.stand_in(Path(bot.venv), project, Path(scratch), carry_all)
            files.add(stand_in, bot.recipe.folder)
        folder = Path(scratch, "bot", name)
        folder.parent.mkdir()
        files.copy_to(folder)
        if not bot.venv and not _is_run_alike(bot, folder):
            # Its main file was chosen by the names of the folders round it, so they go with it.
            shutil.rmtree(folder)
            wrapped = Files()
            wrapped.add(files, str(PurePosixPath(*(a.strip(".") or "bot" for a in bot.aliases))))
            wrapped.copy_to(folder)
        yield folder


def remove_credentials(folder: Path) -> str | None:
    """Remove credentials from a folder that `handed_in` made. Return a note if there were any."""
    files = bot_files(folder)
    names = set(files.paths)
    note = drop_credentials(files)
    for name in names - files.paths.keys():
        (folder / name).unlink()
    return note


def _is_run_alike(bot: Bot, folder: Path) -> bool:
    try:
        return admit(Entry(bot.name, folder)).recipe == bot.recipe
    except InputError:
        return False


def as_upload(entry: Entry, say: Callable[[str], None]) -> IO[bytes]:
    """Return a zip of the entry, without its credentials. The site decides whether it is a bot."""
    with ExitStack() as unless_done, ExitStack() as held, blaming_the_bot():
        body = unless_done.enter_context(tempfile.TemporaryFile())
        files, wrappers = held.enter_context(unwrapped(entry, is_code))
        for note in files.notes:
            say(f"{entry.name}: {note}")
        with suppress(InputError):
            bot = admit(entry)
            if bot.venv:
                files = bot_files(held.enter_context(handed_in(bot, "bot")))
        if left_behind := drop_credentials(files):
            say(f"{entry.name}: {left_behind}")
        wrapped = Files()
        wrapped.add(files, "/".join(wrappers) or ".")
        archives.pack(wrapped, body)
        unless_done.pop_all()
    return body


def portable(bot: Bot, recipe: Recipe, secrets: Secrets) -> Bot:
    """Return the bot in a form that a cluster's worker can prepare, by the `recipe` used here."""
    if bot.venv:  # a worker that shares this machine's files will use the venv itself
        with handed_in(bot, "bot") as folder:
            moved = admit(Entry(bot.name, folder))
        return replace(bot, snapshot=moved.snapshot, recipe=recipe, stand_in=moved.recipe)
    if bot.snapshot:
        return replace(bot, recipe=recipe)
    return _with_snapshot(bot, recipe, secrets)


def _with_snapshot(bot: Bot, recipe: Recipe, secrets: Secrets) -> Bot:
    """Return a bot that runs in place, with a snapshot made for it.

    The snapshot has the files that its command names, and the rest of its `dir` if that is all its
    own.
    """
    home = Path(bot.home)
    is_shared = home.resolve() in secrets.holders or is_too_wide(home)
    with blaming_the_bot():
        files = Files() if is_shared else bot_files(home)
        moved: dict[str, str] = {}
        for word, path in named_paths(recipe.command, home).items():
            if path.is_file() and not is_system(path) and not python_installation(path):
                inside = path.is_relative_to(home)
                name = (
                    path.relative_to(home).as_posix()
                    if inside
                    else f"named/{len(moved)}/{path.name}"
                )
                if not any(str(up) in files.links for up in PurePosixPath(name).parents):
                    files.paths[name] = path
                moved[word] = f"./{name}"
        snapshot = keep(files)

    def rewritten(word: str) -> str:
        option, equals, value = word.partition("=")
        return moved.get(word) or option + equals + moved.get(value, value)

    return replace(bot, snapshot=snapshot, recipe=Recipe(tuple(map(rewritten, recipe.command))))


def bundle(snapshot: str) -> bytes:
    data = io.BytesIO()
    archives.pack(bot_files(source_folder(snapshot)), data)
    return data.getvalue()


def install(snapshot: str, data: bytes) -> None:
    with cache.scratch_folder() as scratch:
        packed, folder = Path(scratch, "bot.zip"), Path(scratch, "bot")
        packed.write_bytes(data)
        folder.mkdir()
        if len(data) > _EMPTY_ZIP_BYTES:  # a command may name no file
            archives.unpack(packed, folder, archives.Unpacked(most_packed=math.inf))
        if keep(bot_files(folder)) != snapshot:
            raise HostError("a bot's files did not arrive as they were sent")
