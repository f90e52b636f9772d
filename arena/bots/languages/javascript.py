"""JavaScript, and package.json with its `main`, `build` and `start`."""

import posixpath
import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import PurePosixPath
from typing import Any

from msgspec.structs import replace

from arena.bots.languages import roles, typescript
from arena.bots.languages.language import Candidate, Language
from arena.bots.languages.project import Project
from arena.bots.languages.recipe import Command, Recipe
from arena.bots.packages import npm_manifests
from arena.bots.packages.npm import MODULES, NpmNeeds
from arena.bots.packages.npm_manifests import checked, read_json, table_of
from arena.errors import InputError

_ENDINGS = (".js", ".mjs", ".cjs")
_RUNNERS = ("node", "tsx", "ts-node", "ts-node-esm", "nodemon")
_SHELL_SYNTAX = re.compile(r"[|;<>$`*&(]")
_CALLS_A_SCRIPT = re.compile(r"\b(?:p?npm|yarn) +(?:run +)?([\w:-]+) *$")
# What `npm init` writes whether or not there is such a file.
_USUAL_MAIN = "index.js"


class JavaScript(Language):
    """TypeScript too, once `typescript` has made JavaScript of it."""

    name = "javascript"
    endings = (*_ENDINGS, *typescript.ENDINGS)
    manifests = ("package.json",)
    reads_input = re.compile(r"stdin|readline|(?:readFile|read)Sync\(\s*0|child_process|fd: *0")
    imports = re.compile(r"""["'`][^"'`\s]*["'`]""")
    commands = re.compile(r"\b(node|npm|npx|tsc|tsx|ts-node|esbuild)\b|\.[mc]?js\b")

    def programs(self, project: Project) -> list[str]:
        names = [name for name in project.own(*self.endings) if not name.endswith(".d.ts")]
        return names or [n for n in project.ending_in(*_ENDINGS) if n.startswith(("dist/", "out/"))]

    def is_made(self, project: Project, main: str) -> bool:
        is_compiled = typescript.source_of(project, main) not in (None, main)
        return is_compiled or roles.is_generated(main)

    def declared(self, project: Project) -> Iterator[Candidate]:
        package = _package(project)
        if start := _script(package, "start"):
            yield from self._started(project, package, start)
            return
        programs = package.get("bin")
        named = list(programs.values()) if isinstance(programs, dict) else [programs]
        for file in (*named, package.get("main")):
            if isinstance(file, str) and (
                candidate := self._running(project, file, ("node", file), (), file)
            ):
                # `npm init` takes the first file that it sees for `main`.
                candidate.declared = file in named or "/" in posixpath.normpath(file)
                if candidate.main != "package.json" or file != _USUAL_MAIN:
                    yield candidate

    def _started(
        self, project: Project, package: dict[str, Any], start: str
    ) -> Iterator[Candidate]:
        """Not by `npm start`, which prints among the replies and is slow."""
        for _ in range(5):  # it may end by calling another script, which may do so too
            if (call := _CALLS_A_SCRIPT.search(start)) and (script := _script(package, call[1])):
                start = start[: call.start()] + script
        *steps, last = (step.strip() for step in start.split("&&"))
        if any(step.startswith("cd ") for step in steps):
            steps, last = [], start
        build = [("npm", "run", "prestart")] if _script(package, "prestart") else []
        before = (*build, *(("sh", "-c", step) for step in steps if step != "npm run build"))
        words: list[str] = []
        with suppress(ValueError):
            words = shlex.split(last)
        runs = words[1:] if words[:1] == ["npx"] else words
        files = [word for word in words if word.lower().endswith(self.endings)]
        file = next(iter(files or [word for word in runs[1:] if word[:1] != "-"][-1:]), "")
        if file and runs[0] in _RUNNERS and not _SHELL_SYNTAX.search(last):
            command = ("node", *runs[1:])
            entry = str(package.get("main", _USUAL_MAIN)) if file == "." else file
            candidate = self._running(project, entry, command, before, file)
        else:
            command = ("sh", "-c", last)
            candidate = self._running(project, files[-1] if files else "", command, before, None)
        if candidate:
            yield candidate

    def _running(
        self, project: Project, file: str, command: Command, before: tuple[Command, ...],
        word: str | None,
    ) -> Candidate | None:  # fmt: skip
        """`word` is how `command` spells `file`, or None if a shell runs the command."""
        entry = _resolved(project, file)
        source = typescript.source_of(project, entry)
        builds = _script(_package(project), "build") or before
        if not (source or entry in project or builds or word is None):
            return None
        main = source or (entry if entry in project else "package.json")
        recipes = partial(self._recipes, project, main, entry, command, before, word)
        uses = project.own(*self.endings) if main == "package.json" else None
        return Candidate(self, project, main, True, make_recipes=recipes, uses=uses)

    def recipes(self, project: Project, main: str) -> list[Recipe]:
        return self._recipes(project, main, main, ("node", f"./{main}"), (), f"./{main}")

    def _recipes(
        self, project: Project, main: str, entry: str, command: Command,
        before: tuple[Command, ...], word: str | None,
    ) -> list[Recipe]:  # fmt: skip
        try:
            package = _package(project)
        except InputError:  # `with_packages` reports it
            package = {}
        has_build = bool(_script(package, "build")) and not entry.endswith(typescript.ENDINGS)
        build = (*[("npm", "run", "build")] * has_build, *before)
        ways = [Recipe(command, build)]
        if word and main.endswith(typescript.ENDINGS) and (entry == main or not build):
            arguments = command[command.index(word) + 1 :]
            ways = typescript.recipes(project, main, arguments, package.get("type") == "module")
        if entry in project and entry.endswith(_ENDINGS) and ways[0].build:
            caveat = f"{entry} plays as it was handed in."
            # A build's old output may stand in for missing tools, but not for broken source.
            is_output = "/" in entry and (entry != main or roles.is_generated(entry))
            only_after = "could not be fetched|not on PATH" if is_output else ""
            ways.append(Recipe(command, caveat=caveat, only_after=only_after))
        return [each for way in ways for each in self.with_packages(project, way, "")]

    def with_packages(self, project: Project, recipe: Recipe, commands: str) -> list[Recipe]:
        """Those that it brings come first, since they need no network."""
        recipe = replace(recipe, paths=recipe.paths | {"PATH": (f"{MODULES}/.bin",)})
        try:
            needs = _needs(project, recipe)
        except InputError as error:
            needs = NpmNeeds(problem=str(error))
        asked = [*needs.wanted, *needs.for_build]
        if not (asked or needs.optional or needs.problem):
            return [recipe]
        fetched = replace(recipe, needs=(*recipe.needs, needs))
        if asked and all(f"{MODULES}/{name}/package.json" in project for name in asked):
            return [recipe, fetched] if recipe.build else [recipe]
        return [fetched]


def _package(project: Project) -> dict[str, Any]:
    return read_json(project.path("package.json")) if "package.json" in project else {}


def _script(package: dict[str, Any], name: str) -> str:
    script = table_of(package, "scripts").get(name)
    return script.replace("\0", "") if isinstance(script, str) else ""


def _resolved(project: Project, file: str) -> str:
    """Node tries these endings."""
    file = posixpath.normpath(file.replace("\\", "/"))
    tried = (file, f"{file}.js", f"{file}.ts", f"{file}/index.js")
    usual = file if PurePosixPath(file).suffix else f"{file}.js"
    return next((each for each in tried if each in project), usual)


def _needs(project: Project, recipe: Recipe) -> NpmNeeds:
    package, where = _package(project), "its package.json"
    commands = " ".join(word for command in (*recipe.build, recipe.command) for word in command)
    if re.search(r"\bnpm\b", commands):
        commands += " ".join(_script(package, name) for name in ("prebuild", "build", "prestart"))
    wanted = checked(table_of(package, "dependencies"), where)
    tools = typescript.tools_for(commands)
    # Linters and test runners are large, and of no use unless something is built.
    with_dev = bool(tools or recipe.build or recipe.command[0] != "node")
    for_build = checked(table_of(package, "devDependencies"), where) if with_dev else {}
    if recipe.build and recipe.build[0][0] == "esbuild":
        for_build, with_dev = {}, False
    locked = partial(npm_manifests.as_locked_by_others, folder=project.path())
    optional = checked(table_of(package, "optionalDependencies"), where)
    return NpmNeeds(
        wanted=locked(wanted),
        for_build={n: v for n, v in (tools | locked(for_build)).items() if n not in wanted},
        optional=locked(optional),
        overrides=npm_manifests.checked_overrides(table_of(package, "overrides")),
        lock=npm_manifests.read_lock(project.path(), with_dev)
        if wanted or for_build or optional
        else "",
    )
