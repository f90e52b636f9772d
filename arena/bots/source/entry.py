"""A bot as the user gave it: a path, a sample's name or a command."""

import os
import unicodedata
from collections.abc import Callable
from pathlib import Path
from typing import Any

from msgspec import Struct

from arena import shipped
from arena.bots.source.names import stem_of
from arena.bots.source.receipt import Receipt
from arena.errors import InputError
from arena.text import printable, shorten, suggest
from arena.userfiles.paths import path_from

# Names head the columns of tables.
MAX_NAME_CHARACTERS = 100


class Entry(Struct, frozen=True):
    """A bot as it was listed: a `path`, a Python `function`, or else a `command` that runs in
    place, in `base / dir`.

    A `student`'s hand-in is only some `parts` of the folder or archive at `path`, each with its
    name in the bot. An entry `is_found` if a pattern matched it, or if it is from a class's
    download. The bot's build does not see `variant_env`. `outputs` are the files and folders that
    the bot writes.
    """

    name: str
    path: Path | None = None
    command: tuple[str, ...] = ()
    base: Path = Path()
    dir: str = "."
    args: tuple[str, ...] = ()
    env: dict[str, str] = {}
    student: str = ""
    parts: dict[str, str] = {}
    function: Callable[..., Any] | None = None
    version: str = ""
    """The version that the caller gives a function. Nothing else shows whether it has changed."""
    is_found: bool = False
    is_a_strangers: bool = False
    """Whether it came from a pattern, a download or an upload, and so needs the sandbox."""
    is_debugged: bool = False
    variant_env: dict[str, str] = {}
    outputs: tuple[Path, ...] = ()
    receipt: Receipt | None = None
    own_name: str = ""
    """The author's name for the file at `path`, if a course site has renamed it."""
    added_files: dict[str, Path] = {}
    """The course's files, by their names in the bot."""
    may_be_a_class: bool = False
    """Whether it is only a path, with nothing to show that all its files are one author's."""

    @property
    def is_sample(self) -> bool:
        return self.path is not None and self.path.parent == shipped.SAMPLES

    @property
    def address(self) -> Path | None:
        """The path that names the entry. A hand-in's ends with its student, as if that were a
        file."""
        return self.path and self.path / self.student

    @property
    def stem(self) -> str:
        """The name of the entry's file or folder, which may also be its main file's."""
        assert self.path
        return self.student or (self.path.stem if self.path.is_dir() else stem_of(self.path.name))

    @property
    def own_paths(self) -> list[Path]:
        """The paths of the entry's files, which no other bot may see."""
        if self.path and self.parts and self.path.is_dir():
            return [self.path / part for part in self.parts]
        return [self.path] if self.path else []

    @property
    def origin(self) -> str:
        """The entry's command, or else the BOT argument that names it from the working folder."""
        if self.function:
            return "a function"
        if self.address is None:
            return shorten(" ".join(self.command), 80)
        if self.is_sample:
            return self.address.name
        relative = printable(path_from(".", self.address))
        return relative if "/" in relative else f"./{relative}"


def locate(text: str, base: Path = Path()) -> Path:
    """Return the path that `text` names, or else the sample's. `admit` reports a missing path."""
    path = resolve(text, base)
    if not os.path.lexists(path) and text.strip().lower() in shipped.SAMPLE_NAMES:
        return shipped.SAMPLES / text.strip().lower()
    return path


def resolve(text: str, base: Path) -> Path:
    """Return an absolute path, allowing for `~` and for separators typed on Windows."""
    path = base / os.path.expanduser(text)
    if "\\" in text and not os.path.lexists(path):
        path = base / text.replace("\\", "/")
    return Path(os.path.abspath(path))


def missing(path: Path) -> str:
    try:
        neighbours = sorted(os.listdir(path.parent))[:1000]
    except OSError:
        neighbours = []
    samples = f"The samples are {', '.join(shipped.SAMPLE_NAMES)}."
    hint = suggest(path.name, [*shipped.SAMPLE_NAMES, *neighbours], otherwise=samples)
    return f"there is no such file, folder or sample bot. {hint}"


def clean_name(name: str) -> str:
    """Return a name in one standard spelling, whichever system it was typed on.

    Raises `InputError` if it is empty or too long.
    """
    name = unicodedata.normalize("NFC", name.encode(errors="replace").decode().strip())
    if not 0 < len(name) <= MAX_NAME_CHARACTERS:
        raise InputError(
            f"`{shorten(name, 40)}` can't be a name: names have 1 to {MAX_NAME_CHARACTERS} "
            "characters."
        )
    return name
