"""Sending bots to a machine that shares no files with this one."""

import io
from pathlib import Path

from msgspec.structs import replace

from arena.bots.bot import Bot, blaming_the_bot, named_paths
from arena.bots.languages.toolchains import is_too_wide, python_installation
from arena.bots.sandbox.mounts import Secrets, is_system
from arena.bots.source import archives
from arena.bots.source.files import bot_files
from arena.bots.source.snapshot import keep, scratch_folder, source_folder
from arena.errors import HostError


def portable(bot: Bot, secrets: Secrets) -> Bot:
    """A bot that runs in place gets a snapshot too: the files that its command names, and the
    rest of its `dir` if that is all its own."""
    if bot.snapshot:
        return bot
    home = Path(bot.home)
    is_shared = home.resolve() in secrets.holders or is_too_wide(home)
    with blaming_the_bot():
        files = {} if is_shared else bot_files(home)
        moved: dict[str, str] = {}
        for word, path in named_paths(bot.command, home).items():
            if path.is_file() and not is_system(path) and not python_installation(path):
                inside = path.is_relative_to(home)
                name = str(path.relative_to(home)) if inside else f"named/{len(moved)}/{path.name}"
                files[name], moved[word] = path, f"./{name}"
        snapshot = keep(files)

    def rewritten(word: str) -> str:
        option, equals, value = word.partition("=")
        return moved.get(word) or option + equals + moved.get(value, value)

    return replace(bot, snapshot=snapshot, command=tuple(map(rewritten, bot.command)))


def bundle(snapshot: str) -> bytes:
    data = io.BytesIO()
    archives.pack(bot_files(source_folder(snapshot)), data)
    return data.getvalue()


def install(snapshot: str, data: bytes) -> None:
    with scratch_folder() as folder:
        archives.unpack_own(io.BytesIO(data), Path(folder))
        if keep(bot_files(Path(folder))) != snapshot:
            raise HostError("a bot's files did not arrive as they were sent")
