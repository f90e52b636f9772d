"""Getting a whole field ready, so that every broken bot is reported at once."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from arena.bots.bot import Bot, admit
from arena.bots.languages.toolchains import python_installation
from arena.bots.launcher import own_paths
from arena.bots.prepare import prepare
from arena.bots.sandbox.confined import open_sandbox
from arena.bots.sandbox.launch import Launch
from arena.bots.sandbox.limits import Limits
from arena.bots.sandbox.mounts import Secrets, is_system
from arena.bots.source.entry import Entry
from arena.bots.source.files import is_results
from arena.errors import InputError
from arena.text import count


@dataclass
class Field:
    """`bots` and `broken` are by name, `launches` by fingerprint."""

    limits: Limits
    secrets: Secrets = field(default_factory=lambda: Secrets([]))
    bots: dict[str, Bot] = field(default_factory=dict)
    launches: dict[str, Launch] = field(default_factory=dict)
    broken: dict[str, str] = field(default_factory=dict)

    def launch_of(self, name: str) -> Launch:
        return self.launches[self.bots[name].fingerprint]


def ready_field(
    entries: Sequence[Entry],
    limits: Limits,
    secrets: Iterable[Path],
    warn: Callable[[str], None],
) -> Field:
    ready = Field(limits)
    secrets = list(secrets)
    rivals = [entry.path for entry in entries if entry.path and not entry.is_sample]
    own_files = Secrets(path for path in secrets if path.is_file() and not is_results(path))
    private = Secrets([*secrets, *rivals]).paths
    admitted = []
    for entry in entries:
        # A bot whose folder holds the tournament gets neither that nor the other bots.
        is_shared = entry.path and Path(os.path.realpath(entry.path)) in own_files.holders
        try:
            admitted.append(admit(entry, private if is_shared else ()))
        except InputError as error:
            ready.broken[entry.name] = str(error)

    rivals += [path for bot in admitted if not bot.snapshot for path in _private_paths(bot)]
    ready.secrets = Secrets([*secrets, *rivals])
    sandbox = open_sandbox(limits, ready.secrets.paths, warn)
    for bot in admitted:
        try:
            ready.launches[bot.fingerprint] = prepare(bot, sandbox)
            ready.bots[bot.name] = bot
        except InputError as error:
            ready.broken[bot.name] = str(error)
    return ready


def _private_paths(bot: Bot) -> list[Path]:
    """A command's own files, less an interpreter that other bots may run too."""
    return [p for p in own_paths(bot) if not is_system(p.resolve()) and not python_installation(p)]


def refuse_broken(entries: Sequence[Entry], ready: Field, advice: str = "") -> None:
    if not ready.broken:
        return
    lines = [
        f"{entry.name} ({entry.origin}): {ready.broken[entry.name]}"
        for entry in entries
        if entry.name in ready.broken
    ]
    heading = [f"{count(len(lines), 'bot')} can't play."] if len(lines) > 1 else []
    raise InputError("\n".join([*heading, *lines, advice]).strip())
