"""Getting a whole field ready, so that every broken bot is reported at once."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from arena.bots.bot import Bot, admit
from arena.bots.debugging import prepare_to_debug
from arena.bots.launching import own_paths
from arena.bots.packages.environments import Environments
from arena.bots.prepare import Prepared, prepare
from arena.bots.sandbox.confined import open_sandbox
from arena.bots.sandbox.launch import Launch
from arena.bots.sandbox.limits import Limits
from arena.bots.sandbox.mounts import Secrets
from arena.bots.source.entry import Entry
from arena.bots.source.files import is_results
from arena.bots.toolchains import is_system, python_installation
from arena.errors import InputError
from arena.options import Message, joined, message_of
from arena.text import count, shorten


@dataclass
class Field:
    """All by name: two bots with the same files may yet start differently."""

    limits: Limits
    secrets: Secrets = field(default_factory=lambda: Secrets([]))
    bots: dict[str, Bot] = field(default_factory=dict)
    prepared: dict[str, Prepared] = field(default_factory=dict)
    functions: dict[str, Callable[..., Any]] = field(default_factory=dict)
    broken: dict[str, InputError] = field(default_factory=dict)

    @property
    def launches(self) -> dict[str, Launch]:
        return {name: each.launch for name, each in self.prepared.items()}

    def notes_on(self, name: str) -> list[str]:
        """What its author should know of a bot that is ready."""
        return list(filter(None, [self.prepared[name].warning, *self.bots[name].notes]))

    def tell_notes(self, warn: Callable[[str], None]) -> None:
        for name in self.bots:
            if notes := self.notes_on(name):
                warn(f"{name}: {shorten(' '.join(notes), 1000)}")


def ready_field(
    entries: Sequence[Entry],
    limits: Limits,
    secrets: Iterable[Path],
    warn: Callable[[str], None],
) -> Field:
    ready = Field(limits)
    ready.functions = {entry.name: entry.function for entry in entries if entry.function}
    if not (entries := [entry for entry in entries if not entry.function]):
        return ready
    secrets = list(secrets)
    rivals = [path for entry in entries if not entry.is_sample for path in entry.own_paths]
    own_files = Secrets(path for path in secrets if path.is_file() and not is_results(path))
    private, holders = Secrets([*secrets, *rivals]).paths, Secrets(secrets).holders
    admitted = []
    for entry in entries:
        # A bot whose folder holds the tournament gets neither that nor the other bots.
        is_shared = entry.path and Path(os.path.realpath(entry.path)) in own_files.holders
        try:
            admitted.append(admit(entry, private if is_shared and not entry.parts else (), holders))
        except InputError as error:
            ready.broken[entry.name] = error

    rivals += [path for bot in admitted if not bot.snapshot for path in _private_paths(bot)]
    ready.secrets = Secrets([*secrets, *rivals])
    sandbox = open_sandbox(limits, ready.secrets.paths, warn)
    environments = Environments(limits, warn)
    debugged = {entry.name for entry in entries if entry.is_debugged}
    for bot in admitted:
        try:
            get_ready = prepare_to_debug if bot.name in debugged else prepare
            ready.prepared[bot.name] = get_ready(bot, sandbox, environments)
            ready.bots[bot.name] = bot
        except InputError as error:
            ready.broken[bot.name] = error
    return ready


def _private_paths(bot: Bot) -> list[Path]:
    """A command's own files, less an interpreter that other bots may run too."""
    return [p for p in own_paths(bot) if not is_system(p.resolve()) and not python_installation(p)]


def refuse_broken(entries: Sequence[Entry], ready: Field, advice: str = "") -> None:
    if not ready.broken:
        return
    lines = [
        Message(f"{entry.name} ({entry.origin}): ", message_of(ready.broken[entry.name]))
        for entry in entries
        if entry.name in ready.broken
    ]
    heading = [f"{count(len(lines), 'bot')} can't play."] if len(lines) > 1 else []
    raise InputError(joined("\n", [*heading, *lines, advice]))
