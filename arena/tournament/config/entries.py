"""Reading a tournament file's `bots` and [teams], and the bots named on the command line."""

import glob
import inspect
import os
import unicodedata
from collections.abc import Callable, Sequence
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from arena.bots.languages.bot_toml import read_command
from arena.bots.source.entry import Entry, clean_name, locate, resolve
from arena.bots.source.files import is_results
from arena.bots.source.finding import (
    Note,
    entries_among,
    entries_in,
    entry_at,
    note_copies,
    with_strangers_marked,
)
from arena.bots.source.names import is_clutter
from arena.bots.source.variants import variant_in
from arena.errors import InputError
from arena.spades.layout import Layout
from arena.text import names_meant, suggest
from arena.tournament.config.settings import MAX_ENTRANTS
from arena.userfiles.section import Section

_BOT_KEYS = ("path", "command", "name", "dir", "args", "env", "outputs")
# Each student may have several files.
_MOST_MATCHES = 10 * MAX_ENTRANTS
_nfc = partial(unicodedata.normalize, "NFC")
_TOO_MANY = f"there are over {MAX_ENTRANTS:,} entrants, which is the limit."


def loose_entries(arguments: Sequence[str], warn: Note, as_class: bool) -> tuple[Entry, ...]:
    """Return the entries for bots named on the command line, renaming any that share a name.

    With `as_class`, the arguments are read as a pattern's matches are, so there may be more or
    fewer bots than arguments.
    """
    if len(arguments) > MAX_ENTRANTS:
        raise InputError(_TOO_MANY.capitalize())
    paths = [locate(argument) for argument in arguments]
    variants = list(map(variant_in, arguments))
    if not as_class or any(variants):
        given = [variant or entry_at(path) for variant, path in zip(variants, paths, strict=True)]
    else:
        given = entries_in(paths[0], warn) if len(paths) == 1 else entries_among(paths, warn)
        note_copies(given, warn)
    if len(given) > MAX_ENTRANTS:
        raise InputError(_TOO_MANY.capitalize())
    return _told_apart(with_strangers_marked(given), warn, dict(zip(paths, arguments, strict=True)))


def _told_apart(given: Sequence[Entry], warn: Note, typed: dict[Path, str]) -> tuple[Entry, ...]:
    taken = {entry.name for entry in given}
    entries: dict[str, Entry] = {}
    for entry in given:
        name = entry.name
        if name in entries:
            name = next(n for n in (f"{entry.name}-{i}" for i in count(2)) if n not in taken)
            taken.add(name)
            argument = typed.get(entry.address or Path(), entry.origin)
            warn(f"Two bots are named {entry.name}, so {argument} plays as {name}.")
        entries[name] = replace(entry, name=name)
    return tuple(entries.values())


def read_entries(
    file: Section, base: Path, note: Note, is_loose: bool = False
) -> tuple[Entry, ...]:
    """Return the entries that a tournament's `bots` lists, or raise InputError.

    Two bots with one name are refused, unless `is_loose` says that they come from no file. Then one
    is renamed.
    """
    items = file.values.get("bots")
    items = [items] if isinstance(items, str) else items
    if not isinstance(items, list):
        file.wrong("bots", 'a list of bots, such as ["heuristic", "entries/*"]')
    if len(items) > MAX_ENTRANTS:
        file.refuse(_TOO_MANY)
    listed = [
        entry
        for number, item in enumerate(items, 1)
        for entry in _entries(item, base, f"{file.where}, bot {number}", note)
    ]
    # A pattern passes over what is also listed by itself, perhaps under another name.
    claimed = {entry.address for entry in listed if not entry.is_found}
    found = []
    for entry in listed:
        if not (entry.is_found and entry.address in claimed):
            claimed.add(entry.address)
            found.append(entry)
    if is_loose:
        found = list(_told_apart(found, note, {}))
    entries: dict[str, Entry] = {}
    for entry in with_strangers_marked(found):
        if other := entries.get(entry.name):
            twins = other.origin != entry.origin and _nfc(other.origin) == _nfc(entry.origin)
            why = ", whose accents are encoded differently" if twins else ""
            file.refuse(
                f"two bots are named {entry.name}: {other.origin} and {entry.origin}{why}. "
                'Remove one, or rename it with { name = "...", path = "..." }.'
            )
        entries[entry.name] = entry
        if len(entries) > MAX_ENTRANTS:
            file.refuse(_TOO_MANY)
    note_copies(list(entries.values()), note)
    return tuple(entries.values())


def _entries(item: object, base: Path, where: str, note: Note) -> list[Entry]:
    values = {"path": item} if isinstance(item, str) else item
    if not isinstance(values, dict):
        raise InputError(f'{where}: a bot is a path in quotes, or a table like {{ path = "..." }}.')
    if callable(function := values.get("function")):
        return [_function_entry(function, Section(values, where, ("function", "name", "version")))]
    bot = Section(values, where, _BOT_KEYS)
    if ("path" in bot) == ("command" in bot):
        bot.refuse("give either `path` or `command`.")
    name, args, env = bot.text("name"), tuple(bot.words("args")), _environment(bot)
    folder = base / os.path.expanduser(bot.text("dir") or ".")
    outputs = _outputs(bot, folder)

    if (text := bot.text("path")) is None:
        command = read_command(bot, "command")
        if not command or not command[0]:
            bot.wrong("command", 'what starts the bot, such as "node mine.js"')
        name = clean_name(name or _name_of_command(command))
        return [
            Entry(name, None, command, base, bot.text("dir") or ".", args, env, outputs=outputs)
        ]

    path = locate(text, folder)
    if variant := variant_in(text, folder):
        found = [replace(variant, name=clean_name(name)) if name else variant]
    elif not os.path.lexists(path) and glob.has_magic(text):
        if name:
            bot.refuse(f"`{text}` is a pattern for several bots, so it can't have a `name`.")
        found = [replace(e, is_found=True) for e in entries_among(_matches(text, folder), note)]
    elif name:
        found = [entry_at(path, clean_name(name))]
    else:
        found = entries_in(path, note)
    return [replace(e, args=e.args + args, env=env, outputs=e.outputs + outputs) for e in found]


def _outputs(bot: Section, folder: Path) -> tuple[Path, ...]:
    outputs = {text: resolve(text, folder) for text in bot.texts("outputs")}
    for text, path in outputs.items():
        if folder.resolve().is_relative_to(os.path.realpath(path)):
            bot.refuse(
                f"`outputs` names `{text}`, so no change to the bot would be noticed. Name only "
                "the files and folders that it writes."
            )
    return tuple(outputs.values())


def _function_entry(function: Callable[..., Any], bot: Section) -> Entry:
    own = getattr(
        function, "func", function
    )  # a partial has no name, but the function that it wraps does
    name = bot.text("name") or str(getattr(own, "__name__", type(own).__name__)).strip("<>")
    try:
        inspect.signature(function).bind("request", "rules")
    except TypeError:
        bot.refuse(f"{name} must take two arguments: (request, rules).")
    except ValueError:  # a built-in function may have no signature
        pass
    return Entry(clean_name(name), function=function, version=str(bot.values.get("version") or ""))


def _matches(pattern: str, folder: Path) -> list[Path]:
    pattern = os.path.expanduser(pattern.replace("\\", "/"))
    paths = []
    for match in glob.iglob(pattern, root_dir=folder):
        path = Path(os.path.abspath(folder / match))
        if not (is_clutter(path.name) or path.stem.lower() == "readme" or is_results(path)):
            paths.append(path)
        if len(paths) > _MOST_MATCHES:
            raise InputError(f"`{pattern}` matches too much: {_TOO_MANY}")
    return sorted(paths, key=lambda path: path.parts)  # Windows would ignore letter case


def _name_of_command(command: Sequence[str]) -> str:
    """Return a bot's name from its command: `mine` for `node mine.js` or `./mine --fast`."""
    scripts = (word for word in command[1:2] if Path(word).suffix[1:].isalpha() and " " not in word)
    return Path(next(scripts, command[0])).stem


def _environment(bot: Section) -> dict[str, str]:
    env = {}
    for key, value in bot.table("env").items():
        if not key or "=" in key or "\0" in f"{key}{value}" or isinstance(value, dict | list):
            bot.wrong("env", 'a table of texts, such as { DEPTH = "3" }')
        env[key] = str(value).lower() if isinstance(value, bool) else str(value)
    return env


def read_teams(
    file: Section, entries: Sequence[Entry], layout: Layout
) -> dict[str, tuple[str, ...]]:
    names = [entry.name for entry in entries]
    table: dict[str, Any] = file.table("teams")
    if len(table) > MAX_ENTRANTS:
        file.refuse(_TOO_MANY)
    teams: dict[str, tuple[str, ...]] = {}
    for spelling, members in table.items():
        team = Section({"bots": members}, f"{file.where}, team {spelling}")
        bots = [match_name(team, bot, names, "one of `bots`") for bot in team.texts("bots")]
        if len(bots) != layout.team_size:
            team.refuse(
                f"it lists {len(bots)}, but with {layout.players} players a team has "
                f"{'one bot' if layout.team_size == 1 else 'two bots'}."
            )
        if clean_name(spelling) in teams:
            team.refuse("two teams have this name.")
        teams[clean_name(spelling)] = tuple(bots)
    return teams


def match_name(section: Section, spelling: str, names: Sequence[str], what: str) -> str:
    """Return the name that `spelling` means, or raise InputError.

    That is the exact name, or else the only one that differs just in case.
    """
    name = clean_name(spelling)
    found = names_meant(name, names)
    if len(found) != 1:
        section.refuse(f"`{name}` is not {what}. {suggest(name, names)}")
    return found[0]
