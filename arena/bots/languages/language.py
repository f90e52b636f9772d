"""What each language's file provides: how to know such a project, fetch for it, build it and
run it."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath

from arena.bots.languages.project import Project
from arena.bots.languages.recipe import Recipe
from arena.userfiles.encoding import UNICODE, decode, encoding_of

# Every bot looks at `legal`, or at least answers "ready".
_PROTOCOL = re.compile(r"legal|\bready\b")
_CALLS_THE_ARENA = re.compile(r"""[(\[]\s*f?["'`]arena\W+(run|check|compare|submit|play)\b""")
_FEEDS_A_PROGRAM = re.compile(r"\.stdin\.write|\binput *= *json|\.communicate\(")
_IS_FED = re.compile(r"\b(sys|process)\.stdin|import.*\b(stdin|fileinput)|\binput\(|open\(0")
_MOST_REACHED = 300


class Language:
    name: str
    endings: tuple[str, ...] = ()
    manifests: tuple[str, ...] = ()
    """Files that mark the top of a project."""
    reads_input = re.compile("stdin")
    imports = re.compile(r"(?s).+")
    """Matches the text in which a file names those that it uses."""
    commands = re.compile("(?!)")
    """Matches a command that runs this language, and so may need its packages."""

    def declared(self, project: Project) -> Iterable["Candidate"]:
        """The programs that the manifest at the project's top names."""
        return ()

    def programs(self, project: Project) -> Iterable[str]:
        """The source files that could be started."""
        return project.own(*self.endings)

    def is_made(self, project: Project, main: str) -> bool:
        """Whether this program is the output of a build, and so may be stale."""
        return False

    def is_helper(self, project: Project, main: str) -> bool:
        """Whether this program is plainly for trying the bot out, in the arena or by itself."""
        text = project.text(main)
        if _PROTOCOL.search(text):
            return bool(_FEEDS_A_PROGRAM.search(text)) and not _IS_FED.search(text)
        return bool(_CALLS_THE_ARENA.search(text))

    def recipes(self, project: Project, main: str) -> list[Recipe]:
        raise NotImplementedError

    def with_packages(self, project: Project, recipe: Recipe, commands: str) -> list[Recipe]:
        """Add the project's dependencies. `commands` is the text of what it runs."""
        return [recipe]

    def before_build(self, folder: Path, recipe: Recipe) -> None:
        """`folder` is the bot's copy, which may be changed."""

    def after_build(self, folder: Path, recipe: Recipe) -> None:
        """The build may have left links to anywhere."""

    def advice(self, log: str) -> str:
        """For a build that failed."""
        return ""

    def speaks(self, project: Project, files: Iterable[str]) -> bool:
        """Whether a program of these files looks like a bot."""
        texts = [project.text(name) for name in files]
        return any(map(self.reads_input.search, texts)) and any(map(_PROTOCOL.search, texts))

    def reached(self, project: Project, main: str) -> set[str]:
        """`main`, and the files that it seems to use."""
        by_word: dict[str, list[str]] = {}
        for name in project.own(*self.endings):
            path = PurePosixPath(name)
            is_folder = path.stem in ("__init__", "index", "mod")
            for word in {path.stem, path.parent.name} if is_folder else {path.stem}:
                by_word.setdefault(word, []).append(name)
        found, due = {main}, [main]
        while due and len(found) < _MOST_REACHED:
            text = "\n".join(each[0] for each in self.imports.finditer(project.text(due.pop())))
            words = {*re.findall(r"\w+", text), *re.findall(r"[\w-]+", text)} & by_word.keys()
            due += (new := {name for word in words for name in by_word[word]} - found)
            found |= new
        return found


@dataclass
class Candidate:
    """A program that may be the bot. `main` is its file in `project`, and `label` any name that a
    manifest gives it. One that is `declared` was chosen by its author, and not guessed."""

    language: Language
    project: Project
    main: str
    declared: bool = False
    label: str = ""
    make_recipes: Callable[[], list[Recipe]] | None = None
    uses: Iterable[str] | None = None

    @property
    def full_name(self) -> str:
        return self.project.full_name(self.main)

    @cached_property
    def reached(self) -> set[str]:
        if self.uses is not None:
            return {self.main, *self.uses}
        return self.language.reached(self.project, self.main)

    @cached_property
    def speaks(self) -> bool:
        return not self.is_helper and self.language.speaks(self.project, self.reached)

    @property
    def is_helper(self) -> bool:
        return self.language.is_helper(self.project, self.main)

    @property
    def is_made(self) -> bool:
        return self.language.is_made(self.project, self.main)

    def starts(self, other: "Candidate") -> bool:
        names = map(self.project.full_name, self.reached)
        return other.full_name != self.full_name and other.full_name in names

    def recipes(self) -> list[Recipe]:
        if self.make_recipes:
            return self.make_recipes()
        return self.language.recipes(self.project, self.main)


def files_in(folder: Path) -> Iterator[Path]:
    """Its ordinary files, by no link."""
    for at, _, names in os.walk(folder):
        paths = (Path(at, name) for name in sorted(names))
        yield from (path for path in paths if not path.is_symlink() and path.is_file())


def recode(folder: Path, endings: tuple[str, ...], declared: str | None = None) -> None:
    """Save source files as plain UTF-8. `declared` is the encoding of those that aren't Unicode."""
    for path in files_in(folder):
        if path.name.lower().endswith(endings):
            data = path.read_bytes()
            if declared and encoding_of(data) not in UNICODE:
                text = data.decode(declared, "replace")
            else:
                text = decode(data)
            if (plain := text.encode(errors="replace")) != data:
                path.write_bytes(plain)
