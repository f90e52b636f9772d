"""`bots` and [teams] of a tournament file, and bots named on the command line."""

import glob
import os
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from arena.bots.languages.recipe import read_command
from arena.bots.source.entry import Entry, clean_name, entry_at, locate, name_of
from arena.bots.source.files import is_clutter, is_results
from arena.errors import InputError
from arena.spades.layout import Layout
from arena.text import names_meant, suggest
from arena.tournament.settings import MAX_ENTRANTS
from arena.userfiles.section import Section

_BOT_KEYS = ("path", "command", "name", "dir", "args", "env")
_nfc = partial(unicodedata.normalize, "NFC")
_TOO_MANY = f"there are over {MAX_ENTRANTS:,} entrants, which is the limit."


def loose_entries(arguments: Sequence[str], warn: Callable[[str], None]) -> tuple[Entry, ...]:
    """Bots from the command line, where two with one name are told apart."""
    if len(arguments) > MAX_ENTRANTS:
        raise InputError(_TOO_MANY.capitalize())
    given = [entry_at(argument) for argument in arguments]
    taken = {entry.name for entry in given}
    entries: dict[str, Entry] = {}
    for argument, entry in zip(arguments, given, strict=True):
        name = entry.name
        if name in entries:
            name = next(n for n in (f"{entry.name}-{i}" for i in count(2)) if n not in taken)
            taken.add(name)
            warn(f"Two bots are named {entry.name}, so {argument} plays as {name}.")
        entries[name] = replace(entry, name=name)
    return tuple(entries.values())


def read_entries(file: Section, base: Path) -> tuple[Entry, ...]:
    items = file.values.get("bots")
    items = [items] if isinstance(items, str) else items
    if not isinstance(items, list):
        file.wrong("bots", 'a list of bots, such as ["heuristic", "entries/*"]')
    if len(items) > MAX_ENTRANTS:
        file.refuse(_TOO_MANY)
    listed = [
        list(_entries(item, base, f"{file.where}, bot {number}"))
        for number, item in enumerate(items, 1)
    ]
    # A pattern passes over what is also listed by itself, perhaps under another name.
    claimed = {entry.path for found in listed for entry, matched in found if not matched}
    entries: dict[str, Entry] = {}
    for entry, matched in (each for found in listed for each in found):
        if matched and entry.path in claimed:
            continue
        claimed.add(entry.path)
        if other := entries.get(entry.name):
            twins = other.origin != entry.origin and _nfc(other.origin) == _nfc(entry.origin)
            note = ", whose accents are encoded differently" if twins else ""
            file.refuse(
                f"two bots are named {entry.name}: {other.origin} and {entry.origin}{note}. "
                'Remove one, or rename it with { name = "...", path = "..." }.'
            )
        entries[entry.name] = entry
        if len(entries) > MAX_ENTRANTS:
            file.refuse(_TOO_MANY)
    return tuple(entries.values())


def _entries(item: object, base: Path, where: str) -> Iterator[tuple[Entry, bool]]:
    """Each entry, and whether a pattern found it."""
    values = {"path": item} if isinstance(item, str) else item
    if not isinstance(values, dict):
        raise InputError(f'{where}: a bot is a path in quotes, or a table like {{ path = "..." }}.')
    bot = Section(values, where, _BOT_KEYS)
    if ("path" in bot) == ("command" in bot):
        bot.refuse("give either `path` or `command`.")
    name, args, env = bot.text("name"), tuple(bot.words("args")), _environment(bot)

    if (text := bot.text("path")) is None:
        command = read_command(bot, "command")
        if not command or not command[0]:
            bot.wrong("command", 'what starts the bot, such as "node mine.js"')
        name = clean_name(name or _name_of_command(command))
        yield Entry(name, None, command, base, bot.text("dir") or ".", args, env), False
        return

    folder = base / os.path.expanduser(bot.text("dir") or ".")
    path = locate(text, folder)
    if os.path.lexists(path) or not glob.has_magic(text):
        yield Entry(clean_name(name) if name else name_of(path), path, args=args, env=env), False
        return
    if name:
        bot.refuse(f"`{text}` is a pattern for several bots, so it can't have a `name`.")
    for path in _matches(text, folder):
        yield Entry(name_of(path), path, args=args, env=env), True


def _matches(pattern: str, folder: Path) -> list[Path]:
    pattern = os.path.expanduser(pattern.replace("\\", "/"))
    paths = []
    for match in glob.iglob(pattern, root_dir=folder):
        path = Path(os.path.abspath(folder / match))
        if not (is_clutter(path.name) or path.stem.lower() == "readme" or is_results(path)):
            paths.append(path)
        if len(paths) > MAX_ENTRANTS:
            break
    return sorted(paths)


def _name_of_command(command: Sequence[str]) -> str:
    """`node mine.js` is mine, and `./mine --fast` is too."""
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
    """The name meant: the exact one, or else the only one that differs just in case."""
    name = clean_name(spelling)
    found = names_meant(name, names)
    if len(found) != 1:
        section.refuse(f"`{name}` is not {what}. {suggest(name, names)}")
    return found[0]
