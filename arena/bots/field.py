"""Getting a whole field ready, so that every broken bot is reported at once."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from arena.bots.bot import Bot, admit, with_notes
from arena.bots.debugging import prepare_to_debug
from arena.bots.launching import own_paths
from arena.bots.packages.environments import Environments
from arena.bots.packages.left_out import left_out_text
from arena.bots.packages.needs import CannotFetch, Installed, TooLarge
from arena.bots.prepare import Prepared, prepare
from arena.bots.sandbox.confined import open_sandbox
from arena.bots.sandbox.launch import Launch
from arena.bots.sandbox.limits import Limits
from arena.bots.sandbox.mounts import Secrets
from arena.bots.sandbox.policy import limits_for
from arena.bots.source.entry import Entry
from arena.bots.source.files import is_results
from arena.bots.toolchains import is_system, python_installation
from arena.errors import HostError, InputError
from arena.options import Message, joined, message_of
from arena.text import count, shorten

# The packages installed for each of a bot's needs, by the bot's `program`. Its variants share them.
Versions = Mapping[str, Sequence[Installed]]


@dataclass
class Field:
    """The bots of a run: those that are ready, and the errors of those that are not.

    Everything is keyed by name, since two bots with the same files may start differently. A bot is
    `broken` if it is itself to blame, and `held` if the host is.
    """

    limits: Limits
    secrets: Secrets = field(default_factory=lambda: Secrets([]))
    bots: dict[str, Bot] = field(default_factory=dict)
    prepared: dict[str, Prepared] = field(default_factory=dict)
    functions: dict[str, Callable[..., Any]] = field(default_factory=dict)
    broken: dict[str, InputError] = field(default_factory=dict)
    held: dict[str, HostError] = field(default_factory=dict)

    @property
    def errors(self) -> dict[str, InputError | HostError]:
        return self.broken | self.held

    @property
    def launches(self) -> dict[str, Launch]:
        return {name: prepared.launch for name, prepared in self.prepared.items()}

    def installed_for(self, name: str) -> list[Installed]:
        return [needs.chosen for needs in self.prepared[name].recipe.needs if needs.chosen]

    def notes_on(self, name: str) -> list[str]:
        """Return the notes for the author of a bot that is ready."""
        left_out = [
            package for installed in self.installed_for(name) for package in installed.left_out
        ]
        notes = [left_out_text(left_out), self.prepared[name].warning, *self.bots[name].notes]
        return list(filter(None, notes))

    def tell_notes(self, warn: Callable[[str], None]) -> None:
        for name in self.bots:
            if notes := self.notes_on(name):
                warn(f"{name}: {shorten(' '.join(notes), 1000)}")


def ready_field(
    entries: Sequence[Entry],
    limits: Limits,
    secrets: Iterable[Path],
    warn: Callable[[str], None],
    versions: Versions | None = None,
    may_hold: bool = False,
) -> Field:
    """Admit and prepare each bot, with the `versions` of its packages if they are given.

    Raises `HostError` at the host's first trouble. With `may_hold`, a bot that meets some is
    held, and the others go on.
    """
    limits = limits_for(entries, limits)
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
        with _noting_failure(ready, entry.name, may_hold):
            admitted.append(admit(entry, private if is_shared and not entry.parts else (), holders))

    rivals += [path for bot in admitted if not bot.snapshot for path in _private_paths(bot)]
    ready.secrets = Secrets([*secrets, *rivals])
    sandbox = open_sandbox(limits, ready.secrets.paths, warn)
    environments = Environments(limits, warn)
    debugged = {entry.name for entry in entries if entry.is_debugged}
    for bot in admitted:
        with _noting_failure(ready, bot.name, may_hold), with_notes(bot.notes):
            get_ready = prepare_to_debug if bot.name in debugged else prepare
            with _pinned(bot, (versions or {}).get(bot.program, ())) as pinned:
                ready.prepared[bot.name] = get_ready(pinned, sandbox, environments)
            ready.bots[bot.name] = bot
    return ready


@contextmanager
def _noting_failure(ready: Field, name: str, may_hold: bool) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        ready.broken[name] = error
    except (HostError, OSError) as error:
        trouble = f"{error.strerror or error}." if isinstance(error, OSError) else str(error)
        if not may_hold:
            raise HostError(f"{name}: {trouble}") from None
        ready.held[name] = HostError(trouble)


@contextmanager
def _pinned(bot: Bot, versions: Sequence[Installed]) -> Iterator[Bot]:
    """Give the bot the packages that it has played with. Raises `HostError` if they can't be had
    here, since that is no fault of the bot's."""
    if not versions or len(versions) != len(bot.recipe.needs):
        yield bot
        return
    pairs = zip(bot.recipe.needs, versions, strict=True)
    needs = tuple(replace(needs, chosen=installed) for needs, installed in pairs)
    try:
        yield replace(bot, recipe=replace(bot.recipe, needs=needs))
    except TooLarge:
        raise
    except CannotFetch as error:
        raise HostError(
            "the package versions that it played with before can't be fetched here. To use other "
            f"versions, name them in its manifest, or start the results over. The cause: {error}"
        ) from None


def _private_paths(bot: Bot) -> list[Path]:
    """Return a command's own files, without any interpreter that other bots may run too."""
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
