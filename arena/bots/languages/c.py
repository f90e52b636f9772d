"""C and C++: CMake, a Makefile, or else every source file at once."""

import json
import os
import posixpath
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from arena.bots.languages import roles
from arena.bots.languages.language import Candidate, Language, files_in, recode
from arena.bots.languages.project import Project
from arena.bots.languages.recipe import Command, Recipe
from arena.bots.languages.unclear import Unclear, narrowed
from arena.bots.sandbox.working_folder import BUILD_FOLDER
from arena.bots.source.files import is_executable, is_program
from arena.errors import InputError

PROGRAM = "./arena-bot"

_CPP = (".cpp", ".cc", ".cxx", ".c++")
_HEADERS = (".h", ".hpp", ".hh", ".hxx")
_MAKEFILES = ("GNUmakefile", "makefile", "Makefile")
# C++23 and C23, by the names that GCC 11 and Clang 13 already know.
_STANDARDS = {"c++": "-std=gnu++2b", "cc": "-std=gnu2x"}
_MAIN = re.compile(r"(?m)(?:\b(?:int|void|auto)\s+|^)main\s*\([^;{]{0,200}\{")
_SWITCHED_OFF = re.compile(
    r"(?ms)^[ \t]*#\s*if(?:def\b| +0\b| +defined\b).*?(?=^[ \t]*#\s*(?:e[ln]|if)|\Z)"
)
_INCLUDED = re.compile(r'(?m)^\s*#\s*include\s*["<]([^">\n]+)')
# The copy's files are given this time, so that whatever is newer was built.
_BEFORE = 1_000_000_000
# A build may make several programs, or only a tool. The main files that this one lists get a mark,
# in a constructor so that no optimiser drops it, and the bot is the program that has the mark.
_MAINS = f"{BUILD_FOLDER}/mains"
_MARK = b"the main file of a Spades Arena bot"
_MARKING = (
    b"\n\n__attribute__((constructor)) static void arena_mark(void)"
    b' { const char *volatile mark = "%s"; (void)mark; }\n' % _MARK
)


class C(Language):
    name = "c"
    endings = (".c", *_CPP)
    manifests = ("CMakeLists.txt", *_MAKEFILES)
    reads_input = re.compile(r"stdin|STDIN|\bcin\b|scanf|getchar|read\s*\(\s*0|system\s*\(|\bexec")

    def declared(self, project: Project) -> Iterator[Candidate]:
        mains = [name for name in self.programs(project) if not roles.is_test(name)]
        rules = re.sub("#.*", "", "\n".join(map(project.text, project.named(*self.manifests))))
        listed = set(re.findall(r"([\w-]+)\.(?:c|cc|cpp|cxx|o)\b", rules))
        mains = narrowed(
            mains,
            lambda name: not roles.is_tool(name),
            lambda name: PurePosixPath(name).stem in listed,
            project.is_main_name,
        )
        recipes = partial(self._built, project, mains)
        if len(mains) == 1:
            yield Candidate(self, project, mains[0], True, "", recipes)
        elif mains or not project.own(".py", ".js", ".ts", ".java", ".rs"):
            # What it builds will tell, even in a language that is not known here.
            manifest = next(name for name in self.manifests if name in project)
            uses = project.own(*self.endings, *_HEADERS)
            yield Candidate(self, project, manifest, bool(mains), "", recipes, uses)

    def programs(self, project: Project) -> list[str]:
        return [name for name in project.own(*self.endings) if _has_main(project, name)]

    def reached(self, project: Project, main: str) -> set[str]:
        return {*self._linked(project, main), *project.own(*_HEADERS), *_included(project, [main])}

    def _linked(self, project: Project, main: str) -> list[str]:
        names = [
            name
            for name in project.ending_in(*self.endings)
            if not (roles.is_generated(name) or roles.is_test(name) or roles.is_aside(name))
            and not _has_main(project, name)
        ]
        included = _included(project, [main, *names, *project.own(*_HEADERS)])
        return sorted({main, *(name for name in names if name not in included)})

    def _built(self, project: Project, mains: list[str]) -> list[Recipe]:
        # -B, since what came already built may be stale, or for another system.
        tool = "make"
        build: list[Command] = [("make", "-B")]
        if "CMakeLists.txt" in project:
            tool, build = "CMake", _cmake(project)
        files = {_MAINS: json.dumps(mains)} if mains else {}
        ways = [Recipe((PROGRAM,), tuple(build), language=self.name, files=files)]
        if tool == "make":  # -B trips over a rule that makes a folder
            ways.append(replace(ways[0], build=(("make",),), only_after="File exists"))
        for way in self.recipes(project, mains[0]) if len(mains) == 1 else ():
            # It settles no doubt, but a flat folder has always played in this way.
            only_after = f"^(?!{Unclear.OPENING})" if "/" in mains[0] else ""
            caveat = f"its source files were compiled without {tool}."
            ways.append(replace(way, caveat=caveat, only_after=only_after))
        return ways

    def recipes(self, project: Project, main: str) -> list[Recipe]:
        sources = self._linked(project, main)
        folders = {str(up) for name in project.ending_in(*_HEADERS) for up in _ups(name)}
        # After the system's, so that a header of its own called time.h hides nothing.
        includes = [word for folder in sorted(folders)[:100] for word in ("-idirafter", folder)]
        ways = [_compiled(sources, includes, is_current) for is_current in (True, False)]
        # Every file of the main one's kind, in case one was wrongly taken for a test or a tool.
        kind = (".c",) if main.lower().endswith(".c") else (".cpp", ".cc")
        if "/" not in main and main in (every := project.ending_in(*kind)) and every != sources:
            ways.append(_compiled(every, includes, False))
        recipes = [Recipe((PROGRAM,), build, language=self.name) for build in ways]
        # Drafts and old copies may not compile, or may clash with what it uses.
        if (used := _used(project, main, sources)) != sources:
            caveat = f"only the files that {main} uses were compiled."
            recipes.append(
                replace(recipes[0], build=_compiled(used, includes, True), caveat=caveat)
            )
        return recipes

    def before_build(self, folder: Path, recipe: Recipe) -> None:
        recode(folder, (*self.endings, *_HEADERS))
        for main in json.loads(recipe.files.get(_MAINS, "[]")):
            with (folder / main).open("ab") as file:
                file.write(_MARKING)
        files = list(files_in(folder))
        stems = {path.stem for path in files if path.suffix.lower() in self.endings}
        for path in files:
            is_stale = path.suffix in (".o", ".d") and path.stem in stems
            if is_stale or path.name in ("CMakeCache.txt", PROGRAM[2:]):
                path.unlink()
            else:
                when = _BEFORE - is_program(path)  # older than its source
                os.utime(path, (when, when))

    def after_build(self, folder: Path, recipe: Recipe) -> None:
        if os.path.lexists(folder / PROGRAM):
            return
        mark = _MARK if recipe.files else b""
        made = [
            str(path.relative_to(folder))
            for path in files_in(folder)
            if path.stat().st_mtime > _BEFORE and is_executable(path) and is_program(path)
            and "CMakeFiles" not in path.parts and not re.search(r"\.(so|dylib)\b", path.name)
        ]  # fmt: skip
        programs = narrowed(
            [
                name
                for name in made
                if not roles.is_test(name) and mark in (folder / name).read_bytes()
            ],
            lambda name: b"legal" in (folder / name).read_bytes(),
            lambda name: not roles.is_tool(name),
            lambda name: PurePosixPath(name).stem in roles.MAIN_NAMES,
            roles.sounds_like_a_bot,
        )
        if not programs:
            raise InputError(f"its build, by {recipe.build[0][0]}, did not make the bot's program.")
        if len({(folder / name).read_bytes() for name in programs}) > 1:
            manifest = min(self.manifests, key=lambda name: not (folder / name).exists())
            first = replace(recipe, command=(f"./{programs[0]}",), files={})
            raise Unclear(programs, first, str(PurePosixPath(recipe.folder, manifest)))
        if mark and re.search(b"__[at]san_init", (folder / programs[0]).read_bytes()):
            raise InputError("its build uses -fsanitize, which can't run within a memory limit.")
        (folder / PROGRAM).symlink_to(programs[0])

    def advice(self, log: str) -> str:
        if re.search(r"fatal error: .*(No such file|not found)|Could NOT find|FetchContent", log):
            return "C and C++ libraries are not fetched, so bring their headers and sources."
        return ""


def _has_main(project: Project, name: str) -> bool:
    """Not counting one that is there for a test, behind an #ifdef."""
    return "main" in project.text(name) and bool(
        _MAIN.search(_SWITCHED_OFF.sub("", project.code(name)))
    )


def _included(project: Project, names: list[str]) -> set[str]:
    files = {posixpath.basename(n) for name in names for n in _INCLUDED.findall(project.text(name))}
    return {name for name in project.names if posixpath.basename(name) in files}


def _used(project: Project, main: str, sources: list[str]) -> list[str]:
    """Those whose headers it includes, however indirectly."""
    found: set[str] = set()
    due = {main}
    while due:
        found |= due
        headers = _included(project, list(due))
        stems = {PurePosixPath(name).stem for name in headers}
        due = (headers | {name for name in sources if PurePosixPath(name).stem in stems}) - found
    return [name for name in sources if name in found]


def _ups(header: str) -> list[PurePosixPath]:
    return [] if roles.is_generated(header) else list(PurePosixPath(header).parents)


def _compiled(sources: list[str], includes: list[str], is_current: bool) -> tuple[Command, ...]:
    def compiler(name: str) -> Command:
        return (name, "-O2", *[_STANDARDS[name]] * is_current)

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


def _cmake(project: Project) -> list[Command]:
    """Only the bot's target, where that is plain: its tests may need a library that is not here."""
    text = re.sub("#.*", "", "\n".join(map(project.text, project.named("CMakeLists.txt"))))
    if title := re.search(r"(?i)\bproject\s*\(\s*\"?([\w-]+)", text):
        text = re.sub(r"\$\{(CMAKE_)?PROJECT_NAME\}", title[1], text)
    targets = re.findall(r"(?i)\badd_executable\s*\(\s*([^\s)]+)", text)
    targets = [name for name in targets if not roles.is_tool(name)]
    is_plain = len(targets) == 1 and re.fullmatch(r"\w[\w-]*", targets[0])
    options = (
        "CMAKE_BUILD_TYPE=Release",
        "BUILD_TESTING=OFF",
        "FETCHCONTENT_FULLY_DISCONNECTED=ON",
    )
    return [
        ("cmake", "-S", ".", "-B", BUILD_FOLDER, *(f"-D{option}" for option in options)),
        ("cmake", "--build", BUILD_FOLDER, *(("--target", targets[0]) if is_plain else ())),
    ]
