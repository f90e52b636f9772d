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
from arena.bots.languages.recipe import Command, Offer, Recipe
from arena.bots.packages.npm import MODULES, npm_needs
from arena.bots.packages.npm_manifests import read_json, table_of

_ENDINGS = (".js", ".mjs", ".cjs")
_RUNNERS = ("node", "tsx", "ts-node", "ts-node-esm", "nodemon")
_SHELL_SYNTAX = re.compile(r"[|;<>$`*&(]")
_CALLS_A_SCRIPT = re.compile(r"\b(?:p?npm|yarn) +(?:run +)?([\w:-]+) *$")
_STARTS_ITSELF = re.compile(r"require\.main|import\.meta\.main|process\.argv\[1\]")
_FOR_ANOTHER_SYSTEM = re.compile(rf"{MODULES}/(\.bin/.*\.cmd|(@[^/]+/)?[^/]*(darwin|win32))")
# What `npm init` writes whether or not there is such a file.
_USUAL_MAIN = "index.js"


class JavaScript(Language):
    """JavaScript, and TypeScript too, once `typescript` has made JavaScript of it."""

    name = "javascript"
    endings = (*_ENDINGS, *typescript.ENDINGS)
    manifests = ("package.json",)
    reads_input = re.compile(r"stdin|readline|(?:readFile|read)Sync\(\s*0|child_process|fd: *0")
    imports = re.compile(r"""(?<=["'`])\.{1,2}/[^"'`\s]*""")
    commands = re.compile(r"\b(node|npm|npx|tsc|tsx|ts-node|esbuild)\b|\.[mc]?js\b")

    def programs(self, project: Project) -> list[str]:
        names = [name for name in project.own(*self.endings) if not name.endswith(".d.ts")]
        names = names or [
            n for n in project.ending_in(*_ENDINGS) if n.startswith(("dist/", "out/"))
        ]
        names = [name for name in names if typescript.source_of(project, name) in (None, name)]
        # Any file can be started, but one that another imports is taken for a module, unless it has
        # a main file's name or starts itself.
        imports = [self.import_text(project, n) for n in names if not roles.is_test_or_tool(n)]
        imported = {PurePosixPath(path).stem for path in "\n".join(imports).split()}
        return [
            name
            for name in names
            if PurePosixPath(name).stem not in imported
            or project.is_main_name(name)
            or _STARTS_ITSELF.search(project.text(name))
        ]

    def is_built(self, project: Project, main: str) -> bool:
        return roles.is_generated(main)

    def declared(self, project: Project) -> Iterator[Candidate]:
        package = _package(project)
        if start := _script(package, "start"):
            yield from self._started(project, package, start)
            return
        programs = package.get("bin")
        named = list(programs.values()) if isinstance(programs, dict) else [programs]
        for file in [name for name in named if name] or [package.get("main")]:
            if isinstance(file, str) and (
                candidate := self._running(project, file, ("node", file), (), file)
            ):
                # `npm init` writes index.js for `main`, or else the first file that it sees.
                is_meant = file in named or "/" in posixpath.normpath(file)
                if is_meant or (candidate.speaks and candidate.main in self.programs(project)):
                    yield candidate

    def _started(
        self, project: Project, package: dict[str, Any], start: str
    ) -> Iterator[Candidate]:
        """Yield the program that the `start` script runs. It is run directly, since `npm start`
        prints among the replies and is slow."""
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
            entry_point = str(package.get("main", _USUAL_MAIN)) if file == "." else file
            candidate = self._running(project, entry_point, command, before, file)
        else:
            command = ("sh", "-c", last)
            candidate = self._running(project, files[-1] if files else "", command, before, None)
        if candidate:
            yield candidate

    def _running(
        self, project: Project, file: str, command: Command, before: tuple[Command, ...],
        word: str | None,
    ) -> Candidate | None:  # fmt: skip
        """Return the candidate whose `command` runs `file`, or None if nothing would provide that
        file. `word` is how `command` spells `file`, or None if a shell runs the command."""
        entry_point = _resolved(project, file)
        source = typescript.source_of(project, entry_point)
        builds = _script(_package(project), "build") or before
        if not (source or entry_point in project or builds or word is None):
            return None
        main = source or (entry_point if entry_point in project else "package.json")
        recipe = partial(self._recipe, project, main, entry_point, command, before, word)
        uses = project.own(*self.endings) if main == "package.json" else None
        return Candidate(self, project, main, True, make_recipe=recipe, uses=uses)

    def recipe(self, project: Project, main: str) -> Recipe:
        return self._recipe(project, main, main, ("node", f"./{main}"), (), f"./{main}")

    def _recipe(
        self, project: Project, main: str, entry_point: str, command: Command,
        before: tuple[Command, ...], word: str | None,
    ) -> Recipe:  # fmt: skip
        package = _package(project)
        has_build = bool(_script(package, "build")) and not entry_point.endswith(typescript.ENDINGS)
        recipe = Recipe(command, (("npm", "run", "build"), *before) if has_build else before)
        if word and main.endswith(typescript.ENDINGS) and (entry_point == main or not recipe.build):
            arguments = command[command.index(word) + 1 :]
            recipe = typescript.recipe(project, main, arguments, package.get("type") == "module")
        elif recipe.build and entry_point in project:
            offer = Offer(f"play {entry_point} as it was handed in, with no build", Recipe(command))
            recipe = replace(recipe, offer=offer)
        return self.with_packages(project, recipe, "")

    def with_packages(self, project: Project, recipe: Recipe, commands: str) -> Recipe:
        package = _package(project)
        commands = " ".join(word for command in (*recipe.build, recipe.command) for word in command)
        if re.search(r"\bnpm\b", commands):
            scripts = [_script(package, name) for name in ("prebuild", "build", "prestart")]
            commands = " ".join([commands, *scripts])
        tools = typescript.tools_for(commands)
        # Linters and test runners are large, and of no use unless the project builds itself.
        first_tool = (*recipe.build, recipe.command)[0][0]
        with_dev = first_tool not in ("node", "esbuild") or (
            first_tool == "node" and bool(recipe.build)
        )
        listed = [*table_of(package, "dependencies"), *tools]
        if with_dev:
            listed += table_of(package, "devDependencies")

        recipe = replace(recipe, paths=recipe.paths | {"PATH": (f"{MODULES}/.bin",)})
        if _has_brought(project, listed, needs_commands=bool(tools or with_dev)):
            return recipe
        needs = npm_needs(project.path(), tools, with_dev)
        return replace(recipe, needs=(*recipe.needs, needs)) if needs else recipe


def _has_brought(project: Project, packages: list[str], needs_commands: bool) -> bool:
    """Return whether the bot's own node_modules will do.

    The commands in it, such as tsc, are links that some archives lose, and may be for the system on
    which it was installed.
    """
    if not (packages and all(f"{MODULES}/{name}/package.json" in project for name in packages)):
        return False
    links = [path.is_symlink() for path in project.path(MODULES).glob(".bin/*")]
    is_usable = any(links) and not any(map(_FOR_ANOTHER_SYSTEM.match, project.names))
    return is_usable or not needs_commands


def _package(project: Project) -> dict[str, Any]:
    return read_json(project.path("package.json")) if "package.json" in project else {}


def _script(package: dict[str, Any], name: str) -> str:
    script = table_of(package, "scripts").get(name)
    return script.replace("\0", "") if isinstance(script, str) else ""


def _resolved(project: Project, file: str) -> str:
    """Return the file that Node would run for this name, trying the endings that Node tries."""
    file = posixpath.normpath(file.replace("\\", "/"))
    tried = (file, f"{file}.js", f"{file}.ts", f"{file}/index.js")
    usual = file if PurePosixPath(file).suffix else f"{file}.js"
    return next((name for name in tried if name in project), usual)
