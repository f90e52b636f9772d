"""The interface of a language: how to find a project's programs, and build and run one."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath

from arena.bots.languages.project import Project
from arena.bots.languages.recipe import Recipe
from arena.userfiles.encoding import decode

# Every bot looks at `legal`, or at least answers "ready".
PROTOCOL_WORDS = re.compile(r"legal|\bready\b")
_NEVER = re.compile("(?!)")
# Following imports reads every file on the way.
_MOST_USED = 300


class Language:
    name = ""
    endings: tuple[str, ...] = ()
    manifests: tuple[str, ...] = ()
    """Patterns for the files that mark the top of a project."""
    is_compiled = False
    """Whether a built program that comes with such source is taken for an old build of it."""
    reads_input = re.compile("stdin")
    imports = _NEVER
    """A pattern for the text in which a file names the files that it uses."""
    builder = ""
    """The language's build tool. A bot.toml that builds with it gets this language's help."""
    commands = _NEVER
    """A pattern for a command that runs this language, and so may need its packages."""

    def manifests_in(self, project: Project) -> list[str]:
        return project.named(*self.manifests)

    def declared(self, project: Project) -> Iterable["Candidate"]:
        """Find the programs that the manifest at the project's top names."""
        return ()

    def programs(self, project: Project) -> Iterable[str]:
        """Find the files that could be started."""
        return project.own(*self.endings)

    def is_built(self, project: Project, main: str) -> bool:
        """Return whether a program is the output of a build, and so may be out of date."""
        return False

    def speaks(self, candidate: "Candidate") -> bool:
        """Return whether a program reads its input and uses the protocol's words."""
        texts = [candidate.project.text(name) for name in candidate.files]
        return any(map(self.reads_input.search, texts)) and any(map(PROTOCOL_WORDS.search, texts))

    def files_used(self, project: Project, main: str) -> set[str]:
        """Find `main` and the files that it imports, however indirectly."""
        by_word: dict[str, list[str]] = {}
        for word, name in self.importable(project):
            by_word.setdefault(word, []).append(name)
        found, due = {main}, [main]
        while due and len(found) < _MOST_USED:
            text = self.import_text(project, due.pop())
            words = {*re.findall(r"\w+", text), *re.findall(r"[\w-]+", text)} & by_word.keys()
            new = {name for word in words for name in by_word[word]} - found
            due += new
            found |= new
        return found

    def importable(self, project: Project) -> Iterator[tuple[str, str]]:
        """Pair each file with a word by which another may import it."""
        for name in project.own(*self.endings):
            path = PurePosixPath(name)
            yield path.stem, name
            if path.stem in ("__init__", "index", "mod"):
                yield path.parent.name, name

    def import_text(self, project: Project, name: str) -> str:
        return "\n".join(found[0] for found in self.imports.finditer(project.text(name)))

    def recipe(self, project: Project, main: str) -> Recipe:
        raise NotImplementedError

    def with_packages(self, project: Project, recipe: Recipe, commands: str) -> Recipe:
        """Return the recipe with the project's dependencies. `commands` is the text that it
        runs."""
        return recipe

    def variables(self, is_build: bool) -> dict[str, str]:
        """Return the environment variables that the language's tools need."""
        return {}

    def before_build(self, folder: Path, recipe: Recipe) -> None:
        """Change the bot's copy, which is in `folder`."""

    def after_build(self, folder: Path, recipe: Recipe) -> None:
        """Look at what was built, minding that a build may leave links to anywhere."""

    def advice(self, log: str) -> str:
        """Return advice on a build that failed, if its log shows the cause, or else ""."""
        return ""


@dataclass(eq=False)
class Candidate:
    """A program that may be the bot. `main` is its file in `project`.

    If it `is_declared` by a manifest, it may have a `label` there, and its own way to
    `make_recipe`. `uses` are its files, where following its imports would not find them.
    """

    language: Language
    project: Project
    main: str
    is_declared: bool = False
    label: str = ""
    make_recipe: Callable[[], Recipe] | None = None
    uses: Iterable[str] | None = None

    @property
    def full_name(self) -> str:
        return self.project.full_name(self.main)

    @cached_property
    def files(self) -> set[str]:
        if self.uses is not None:
            return {self.main, *self.uses}
        return self.language.files_used(self.project, self.main)

    @cached_property
    def speaks(self) -> bool:
        return self.language.speaks(self)

    @property
    def is_built(self) -> bool:
        return self.language.is_built(self.project, self.main)

    @property
    def has_main_name(self) -> bool:
        """Whether the program has a main file's name. Its label stands for a file that lies deep in
        a project, as in cmd/train/main.go."""
        is_near_top = str(PurePosixPath(self.main).parent) in (".", "src")
        names = [self.label, self.main] if is_near_top else [self.label or self.main]
        return any(map(self.project.is_main_name, filter(None, names)))

    def uses_file_of(self, other: "Candidate") -> bool:
        return other is not self and other.full_name in map(self.project.full_name, self.files)

    def recipe(self) -> Recipe:
        if self.make_recipe:
            return self.make_recipe()
        return self.language.recipe(self.project, self.main)


def files_in(folder: Path) -> Iterator[Path]:
    """Yield a folder's ordinary files, following no link."""
    for at, _, names in os.walk(folder):
        paths = (Path(at, name) for name in sorted(names))
        yield from (path for path in paths if not path.is_symlink() and path.is_file())


def save_as_utf8(folder: Path, endings: tuple[str, ...], encoding: str | None = None) -> None:
    """Convert the files with these endings to UTF-8, since compilers don't read all that editors
    save. `encoding` is one that the project declares."""
    for path in files_in(folder):
        if path.name.lower().endswith(endings):
            data = path.read_bytes()
            text = data.decode(encoding, "replace") if encoding else decode(data)
            if (plain := text.encode()) != data:
                path.write_bytes(plain)
