"""A course's own material: `kit` and `add_files`. A site gives both to anyone who asks."""

import os
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from arena import shipped
from arena.bots.languages import SOURCE_ENDINGS
from arena.bots.source.credentials import drop_credentials
from arena.bots.source.entry import Entry, resolve
from arena.bots.source.files import bot_files
from arena.errors import InputError
from arena.text import suggest
from arena.tournament.config.settings import Tournament
from arena.userfiles.section import Section


def with_material(tournament: Tournament, file: Section, base: Path) -> Tournament:
    """Return the tournament with its kits, and with the course's files added to its hand-ins."""
    kits: dict[str, Path] = {}
    for text in file.texts("kit"):
        path = _kit(file, text.strip(), base, tournament)
        if kits.setdefault(path.name, path) != path:
            file.refuse(f"`kit` names two kits called {path.name}. Rename one.")
    added: dict[str, Path] = {}
    sources = [resolve(text.strip(), base) for text in file.texts("add_files")]
    for path in sources:
        for name, source in _files_at(file, "add_files", path, tournament).items():
            if added.setdefault(name, source) != source:
                file.refuse(f"`add_files` has two files called {name}. Leave one out.")
    for kit in kits.values() if added else ():
        code = {name for name in bot_files(kit).paths if name.lower().endswith(SOURCE_ENDINGS)}
        if code and code <= added.keys():
            file.refuse(
                f"`add_files` has all the code of the kit {kit.name}, and would replace each "
                "student's work. Name only the files that students must not change."
            )
    entries = tuple(
        replace(entry, added_files=added) if is_hand_in(entry, tournament) else entry
        for entry in tournament.entries
    )
    own = (*(kit for kit in kits.values() if kit.parent != shipped.KITS), *sources)
    return replace(
        tournament, entries=entries, kits=kits or tournament.kits, added_files=added, material=own
    )


def is_hand_in(entry: Entry, tournament: Tournament) -> bool:
    """Return whether a bot is a student's hand-in.

    In a panel, every bot but the house bots is. In other formats, a bot is a hand-in if a pattern
    found it, a course site sent it, or it lies in `entries`. A sample never is.
    """
    if entry.path is None or entry.is_sample:
        return False
    if tournament.traits.has_house_bots:
        return not any(entry.name in tournament.lineups[name] for name in tournament.house)
    is_sent = entry.receipt is not None and entry.is_a_strangers
    return entry.is_found or is_sent or entry.path.parent.name == "entries"


def as_hand_ins(entries: Sequence[Entry], course: Tournament) -> tuple[Entry, ...]:
    """Add the course's files to bots from the command line, other than its own house bots."""
    not_hand_ins = {
        None,
        *(entry.address for entry in course.entries if not is_hand_in(entry, course)),
    }
    return tuple(
        entry if entry.is_sample or entry.address in not_hand_ins else course.as_hand_in(entry)
        for entry in entries
    )


def _kit(file: Section, text: str, base: Path, tournament: Tournament) -> Path:
    path = resolve(text, base)
    if not os.path.lexists(path) and text.lower() in shipped.LANGUAGES:
        return shipped.KITS / text.lower()
    if not os.path.isdir(path):
        hint = suggest(text, shipped.LANGUAGES)
        file.refuse(f"`kit` names {text}, which is neither a folder nor a language. {hint}")
    _files_at(file, "kit", path, tournament)
    return path


def _files_at(file: Section, key: str, path: Path, tournament: Tournament) -> dict[str, Path]:
    """Return a folder's files, or one file, by name. Refuse any that students must not see."""
    if not os.path.exists(path):
        file.refuse(f"`{key}` names {path}, which does not exist.")
    found = [path for entry in tournament.entries if entry.is_found for path in entry.own_paths]
    for secret in (*tournament.secrets, *found):
        if secret.resolve().is_relative_to(path.resolve()):
            file.refuse(
                f"`{key}` names {path}, so every student would get {secret}. Keep what they "
                "should get in a folder of its own."
            )
    try:
        files = bot_files(path)
    except InputError as error:
        file.refuse(f"`{key}` names {path}, but {error}")
    drop_credentials(files)
    if not files.paths:
        file.refuse(f"`{key}` names {path}, which has no file to give out.")
    return files.paths
