"""C and C++: CMake, a Makefile, or else every source file at once."""

import os
import posixpath
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from arena.bots.languages import roles
from arena.bots.languages.language import Candidate, Language, files_in, save_as_utf8
from arena.bots.languages.offers import Unclear, offer_of
from arena.bots.languages.project import Project
from arena.bots.languages.recipe import PROGRAM, Command, Offer, Recipe
from arena.bots.sandbox.working_folder import BUILD_FOLDER
from arena.bots.source.files import is_executable, is_program
from arena.bots.toolchains import require_tool
from arena.errors import InputError
from arena.system import system

_CPP = (".cpp", ".cc", ".cxx", ".c++")
_HEADERS = (".h", ".hpp", ".hh", ".hxx")
# C++23 and C23, by the names that GCC 11 and Clang 13 already know.
_STANDARDS = {"c++": "-std=gnu++2b", "cc": "-std=gnu2x"}
_MAIN = re.compile(r"(?m)(?:\b(?:int|void|auto)\s+|^)main\s*\([^;{]{0,200}\{")
_SWITCHED_OFF = re.compile(
    r"(?ms)^[ \t]*#\s*if(?:def\b| +0\b| +defined\b).*?(?=^[ \t]*#\s*(?:e[ln]|if)|\Z)"
)
_INCLUDED = re.compile(r'(?m)^\s*#\s*include\s*["<]([^">\n]+)')
# The copy's sources are given this time, so that whatever is newer was built.
_BEFORE = 1_000_000_000


class C(Language):
    name = "c"
    endings = (".c", *_CPP)
    manifests = ("CMakeLists.txt", "GNUmakefile", "makefile", "Makefile")
    is_compiled = True
    reads_input = re.compile(r"stdin|STDIN|\bcin\b|scanf|getchar|read\s*\(\s*0|system\s*\(|\bexec")
    imports = _INCLUDED

    def declared(self, project: Project) -> Iterator[Candidate]:
        """Yield the programs whose main files the manifest lists, or all if it lists none."""
        rules = re.sub("#.*", "", "\n".join(map(project.text, project.named(*self.manifests))))
        stems = set(re.findall(r"([\w-]+)\.(?:c|cc|cpp|cxx|o)\b", rules))
        mains = [name for name in self.programs(project) if not roles.is_test_or_tool(name)]
        mains = [name for name in mains if PurePosixPath(name).stem in stems] or mains
        found = [
            Candidate(self, project, main, True, make_recipe=partial(self._built, project, main))
            for main in mains
        ]
        bots = [candidate for candidate in found if candidate.speaks]
        if mains and (len(bots) < 2 or any(candidate.has_main_name for candidate in bots)):
            yield from found
        elif project.own(*self.endings) or not project.own(
            ".py", ".js", ".ts", ".java", ".rs", ".go", ".cs", ".sh"
        ):
            # The build will show which program is the bot, even in a language that is not known
            # here.
            manifest = next(name for name in self.manifests if name in project)
            recipe = partial(self._built, project, *(candidate.main for candidate in bots))
            yield Candidate(self, project, manifest, True, "", recipe, project.own(*self.endings))

    def programs(self, project: Project) -> list[str]:
        return [name for name in project.own(*self.endings) if _has_main(project, name)]

    def importable(self, project: Project) -> Iterator[tuple[str, str]]:
        """Pair each source and header with its stem, so that a header brings in its source file."""
        for name in project.ending_in(*self.endings, *_HEADERS):
            if not (roles.is_generated(name) or roles.is_test_or_tool(name)):
                yield PurePosixPath(name).stem, name

    def _built(self, project: Project, *mains: str) -> Recipe:
        others = tuple(name for name in self.programs(project) if mains and name not in mains)
        tool = "CMake" if "CMakeLists.txt" in project else "make"
        build = _cmake(project, mains) if tool == "CMake" else (("make",),)
        recipe = Recipe((PROGRAM,), build, language=self.name, other_mains=others)
        if len(mains) != 1:
            return recipe
        plain = self.recipe(project, mains[0])
        return replace(
            recipe, offer=Offer(f"compile it without {tool}, and so without its flags", plain)
        )

    def recipe(self, project: Project, main: str) -> Recipe:
        names = [name for _, name in self.importable(project)]
        included = {
            posixpath.basename(header)
            for n in names
            for header in _INCLUDED.findall(project.text(n))
        }
        sources = [main] + [
            name
            for name in names
            if name.lower().endswith(self.endings)
            and not (_has_main(project, name) or posixpath.basename(name) in included)
        ]
        folders = {
            str(up) for n in names if n.endswith(_HEADERS) for up in PurePosixPath(n).parents
        }
        # These are searched after the system's folders, so that a bot's own time.h hides nothing.
        includes = [word for folder in sorted(folders)[:100] for word in ("-idirafter", folder)]
        used = self.files_used(project, main).intersection(sources)
        plain = Recipe((PROGRAM,), _compiled(sorted(used), includes, is_current=False))
        purpose = f"compile only the files that {main} includes, by the compiler's own standard"
        build = _compiled(sorted(set(sources)), includes, is_current=True)
        return Recipe((PROGRAM,), build, language=self.name, offer=Offer(purpose, plain))

    def before_build(self, folder: Path, recipe: Recipe) -> None:
        """Remove what came already built, which may be stale or for another system."""
        save_as_utf8(folder, (*self.endings, *_HEADERS))
        files = list(files_in(folder))
        sources = [path for path in files if path.suffix.lower() in self.endings]
        for kind in {path.suffix.lower() for path in sources}:
            require_tool("cc" if kind == ".c" else "c++")
        stems, is_by_make = {path.stem for path in sources}, recipe.build[0][0] == "make"
        for path in files:
            is_stale = path.suffix in (".o", ".d") and path.stem in stems
            is_stale |= is_by_make and _is_compiled(path)
            if is_stale or path.name in ("CMakeCache.txt", PROGRAM[2:], f"{PROGRAM[2:]}.exe"):
                path.unlink()
            else:
                is_source = path.suffix.lower() in (*self.endings, *_HEADERS)
                when = _BEFORE if is_source else _BEFORE - 1
                os.utime(path, (when, when))

    def after_build(self, folder: Path, recipe: Recipe) -> None:
        """Find the bot among the programs that make or CMake has made."""
        if os.path.lexists(folder / PROGRAM) or system.program_at(folder / PROGRAM):
            return
        made = {
            path.relative_to(folder).as_posix(): path.read_bytes()
            for path in files_in(folder)
            if path.stat().st_mtime > _BEFORE and is_executable(path) and is_program(path)
            and "CMakeFiles" not in path.parts and not _is_library(path)
        }  # fmt: skip
        made = {name: code for name, code in made.items() if not _is_other(name, code, recipe)}
        if not made:
            problem = f"its build, by {recipe.build[0][0]}, did not make the bot's program."
            raise InputError(f"{problem} {offer_of(recipe)}".strip())
        name, code = next(iter(made.items()))
        if len(set(made.values())) > 1:
            manifest = min(self.manifests, key=lambda name: not (folder / name).exists())
            first = Recipe((f"./{name}",), recipe.build)
            raise Unclear(list(made), first, str(PurePosixPath(recipe.folder, manifest)))
        if re.search(b"__[at]san_init", code):
            raise InputError(
                "its build uses -fsanitize, which can't run within a memory limit. Take that "
                f"flag out. {offer_of(recipe)}".strip()
            )
        system.link_or_copy(folder / PROGRAM, Path(name))

    def advice(self, log: str) -> str:
        if re.search(r"fatal error: .*(No such file|not found)|Could NOT find|FetchContent", log):
            return "C and C++ libraries are not fetched, so bring their headers and sources."
        return ""


def _has_main(project: Project, name: str) -> bool:
    """Return whether a file defines `main`. One that is behind an #ifdef, for a test, is
    ignored."""
    return "main" in project.text(name) and bool(
        _MAIN.search(_SWITCHED_OFF.sub("", project.code(name)))
    )


def _is_library(path: Path) -> bool:
    return bool(re.search(r"\.(so|dylib|dll|o)\b", path.name))


def _is_compiled(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) != b"#!" and is_program(path) and not _is_library(path)


def _is_other(name: str, code: bytes, recipe: Recipe) -> bool:
    """Return whether a built program is a test, or comes from a main file other than the bot's.

    A linker keeps the names of a program's source files, unless it is told to strip them.
    """
    return roles.is_test_or_tool(name) or any(
        main.stem == PurePosixPath(name).stem or b"\0%s\0" % os.fsencode(main.name) in code
        for main in map(PurePosixPath, recipe.other_mains)
    )


def _compiled(sources: list[str], includes: list[str], is_current: bool) -> tuple[Command, ...]:
    def compiler(name: str) -> Command:
        return (name, "-O2", _STANDARDS[name]) if is_current else (name, "-O2")

    plain = [f"./{name}" for name in sources if name.lower().endswith(".c")]
    plus = [f"./{name}" for name in sources if name.lower().endswith(_CPP)]
    end = (*includes, "-lm", "-pthread")
    if not (plain and plus):
        return ((*compiler("c++" if plus else "cc"), "-o", PROGRAM, *plain, *plus, *end),)
    part = f"{PROGRAM}.o"
    return (
        (*compiler("cc"), "-r", "-nostdlib", "-o", part, *plain, *includes),
        (*compiler("c++"), "-o", PROGRAM, *plus, part, *end),
    )


def _cmake(project: Project, mains: tuple[str, ...]) -> tuple[Command, ...]:
    """Return CMake's commands. They build only the bot's target if it is clear which that is, since
    its tests may need a library."""
    text = re.sub("#.*", "", "\n".join(map(project.text, project.named("CMakeLists.txt"))))
    if title := re.search(r"(?i)\bproject\s*\(\s*\"?([\w-]+)", text):
        text = re.sub(r"\$\{(CMAKE_)?PROJECT_NAME\}", title[1], text)
    targets = dict(re.findall(r"(?i)\badd_executable\s*\(\s*([^\s)]+)([^)]*)", text))
    files = set(map(posixpath.basename, mains))
    names = [name for name, sources in targets.items() if files & set(re.split(r'[\s/"]', sources))]
    names = names or [name for name in targets if not roles.is_test_or_tool(name)]
    is_plain = len(names) == 1 and re.fullmatch(r"\w[\w-]*", names[0])
    options = (
        "CMAKE_BUILD_TYPE=Release",
        "BUILD_TESTING=OFF",
        "FETCHCONTENT_FULLY_DISCONNECTED=ON",
    )
    return (
        ("cmake", "-S", ".", "-B", BUILD_FOLDER, *(f"-D{option}" for option in options)),
        ("cmake", "--build", BUILD_FOLDER, *(("--target", names[0]) if is_plain else ())),
    )
