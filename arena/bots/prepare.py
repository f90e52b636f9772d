"""From a bot to its launch on this machine."""

from pathlib import Path

import msgspec

from arena.bots.bot import Bot, blaming_the_bot
from arena.bots.build import built_folder
from arena.bots.launcher import launch_of
from arena.bots.sandbox.confined import Sandbox
from arena.bots.sandbox.launch import Launch
from arena.errors import InputError


def prepare(bot: Bot, sandbox: Sandbox | None) -> Launch:
    with blaming_the_bot():
        try:
            folder = built_folder(bot, bot.snapshot, sandbox) if bot.snapshot else Path(bot.home)
            launch = launch_of(bot, bot.command, folder, sandbox)
            msgspec.msgpack.encode(launch)  # as it will be, on its way to a worker
        except UnicodeEncodeError as error:
            raise InputError(f"the name {error.object} is not UTF-8. Rename it.") from None
    return launch
