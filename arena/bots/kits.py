"""Starter kits: a working bot in each language, to copy and edit."""

import os
from pathlib import Path

from arena import shipped
from arena.bots.languages.project import Project
from arena.bots.languages.recognise import recognise
from arena.bots.source.files import FOLDER_MARKS, bot_files
from arena.bots.source.names import is_clutter
from arena.bots.toolchains import require_tool
from arena.errors import HostError, InputError
from arena.text import listing, suggest


def kit_files(language: str) -> dict[str, Path]:
    """Return a kit's files, by their names in the author's folder."""
    if language not in shipped.LANGUAGES:
        raise InputError(f"There is no kit for {language}. {suggest(language, shipped.LANGUAGES)}")
    return bot_files(shipped.KITS / language).paths


def copy_kit(language: str, folder: Path) -> list[str]:
    """Start a bot in a new or empty folder, and return its files' names."""
    files = kit_files(language)
    if os.path.lexists(folder) and not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a new folder for the bot.")
    if folder.is_dir():
        held = sorted(
            path.name
            for path in folder.iterdir()
            if path.name in files or not _is_scaffolding(path)
        )
        if held:
            shown = listing([*held[:3], "more"] if len(held) > 3 else held)
            if folder == Path():
                raise InputError(
                    f"This folder already holds {shown}. To start the bot inside it, name a new "
                    "folder in place of the dot, such as `mine`."
                )
            raise InputError(f"{folder} already holds {shown}. Name a new or empty folder.")
    folder.mkdir(parents=True, exist_ok=True)
    for name, path in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with (folder / name).open("xb") as copy:
            copy.write(path.read_bytes())
    return list(files)


def _is_scaffolding(path: Path) -> bool:
    """Return whether a path is one that an editor or `git init` puts in an empty project."""
    is_environment = any(os.path.exists(path / mark) for mark in FOLDER_MARKS)
    return is_environment or is_clutter(path.name) or path.name[0] == "." or path.suffix == ".iml"


def missing_toolchain(language: str) -> str | None:
    """Return a message that says what to install before this kit can play here, or None."""
    names = list(kit_files(language))
    recipe = recognise(Project(shipped.KITS / language, names, [language])).recipe()
    try:
        for program, *_ in (*recipe.build, recipe.command):
            if "/" not in program:
                require_tool(program)
    except (HostError, InputError) as error:
        return str(error)
    return None
