"""Python: scripts, packages and `src/`, with the entry points of pyproject.toml."""

import posixpath
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import PurePosixPath
from typing import Any

from msgspec.structs import replace

from arena.bots.languages.language import PROTOCOL_WORDS, Candidate, Language
from arena.bots.languages.project import Project
from arena.bots.languages.python_calls import reads_its_input
from arena.bots.languages.recipe import Recipe
from arena.bots.packages.venvs import STAND_IN
from arena.bots.sandbox.working_folder import BUILD_FOLDER
from arena.bots.toolchains import ARENA_PYTHON
from arena.errors import InputError
from arena.system.interface import SYSTEM_PROGRAMS
from arena.userfiles.documents import read_toml

_NEEDS = (
    "requirements.txt", "requirements.txt.txt", "pyproject.toml", "setup.py", "setup.cfg", "pipfile"
)  # fmt: skip
_EXTRA_PATH = f"{BUILD_FOLDER}/python"
# A guard, a loop or a call at the left margin, other than the usual setting up.
_RUNS = re.compile(
    r"(?m)^(?:if +__name__|for |while |with |try:\s+(?!import|from)|raise SystemExit"
    r"|(?!print|sys\.path|sys\.set|logging\.|random\.|np\.|warnings\.)[\w.]+\()"
)
_IMPORTED = re.compile(r"(?m)^[ \t]*(?:from +(\w[\w.]*) +import +\(?\s*(\w*)|import +([\w., ]+))")
_ENTRY_POINT = re.compile(r"\s*([\w.]+) *: *([\w.]+)")
_INTERPRETER = re.compile(r"(?<![^\s\"'=(;&|])(/\S*/)?(python|pypy)[\d.]*(?![^\s\"'])|\{python\}")


class Python(Language):
    name = "python"
    endings = (".py",)
    manifests = ("pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "Pipfile")
    reads_input = re.compile(r"stdin|\binput\b|fileinput|open\(0|os\.read|run_bot")
    imports = re.compile(r"(?m)^.*(?:import|runpy|exec|subprocess).*(?:(?<=\()[^)]*\))?")
    commands = re.compile(r"python|pypy|\.py\b")

    def declared(self, project: Project) -> Iterator[Candidate]:
        for label, target in _scripts(project).items():
            if found := _ENTRY_POINT.match(str(target)):
                path = found[1].replace(".", "/")
                files = (f"/{path}.py", f"/{path}/__init__.py")
                mains = [name for name in project.own(".py") if f"/{name}".endswith(files)]
                for main in sorted(mains, key=len)[:1]:
                    recipe = partial(self._entry_point, project, main, found[1], found[2])
                    candidate = Candidate(self, project, main, True, label, recipe)
                    candidate.speaks = self.speaks(candidate, found[2].rpartition(".")[2])
                    yield candidate

    def programs(self, project: Project) -> list[str]:
        names = [name for name in project.own(".py") if not name.endswith("__init__.py")]
        if len(names) == 1:
            return names
        return [n for n in names if project.is_main_name(n) or _RUNS.search(project.text(n))]

    def speaks(self, candidate: Candidate, entry_point: str = "") -> bool:
        texts = {name: candidate.project.text(name) for name in candidate.files}
        if not any(PROTOCOL_WORDS.search(text) or "run_bot" in text for text in texts.values()):
            return False
        try:
            return reads_its_input(texts, candidate.main, entry_point)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return super().speaks(candidate)  # so that its author is shown the error

    def recipe(self, project: Project, main: str) -> Recipe:
        if len(project.names) == 1:  # -P, so that a bot named random.py can still import random
            return self._finished(project, main, Recipe((ARENA_PYTHON, "-P", f"./{main}")), [])
        path = PurePosixPath(main)
        imported = self._imported(project, main)
        roots = [str(up) for up in path.parents[1:]]
        if str(path.parent) != "src":
            roots.append("src")
        roots = [root for root in roots if any(_provides(project, root, n) for n in imported)]
        is_relative = re.search(r"(?m)^from +\.", project.text(main))
        has_siblings = any(_provides(project, str(path.parent), name) for name in imported)
        is_in_package = path.parent.name and str(path.with_name("__init__.py")) in project
        package = _own_name(project, imported)
        recipe = Recipe((ARENA_PYTHON, f"./{main}"))
        if is_relative or (is_in_package and not has_siblings):
            top = path.parent
            while top.name and str(top.with_name("__init__.py")) in project:
                top = top.parent
            if top.name == "" or ("src" not in top.parts and "from .." in project.text(main)):
                package = package or "arena_bot"
                module = [package, *path.with_suffix("").parts]
            else:
                module = list(path.relative_to(top.parent).with_suffix("").parts)
                roots.append(str(top.parent))
            recipe = Recipe((ARENA_PYTHON, "-P", "-m", ".".join(module)))
            if has_siblings:
                roots.append(str(path.parent))
        if package:  # the folder that was handed in is itself the package
            recipe = replace(recipe, links={f"{_EXTRA_PATH}/{package}": "."})
        return self._finished(project, main, recipe, roots)

    def _entry_point(self, project: Project, main: str, module: str, function: str) -> Recipe:
        depth = module.count(".")
        if main.endswith("/__init__.py"):
            depth += 1
        first = function.partition(".")[0]
        code = f"from {module} import {first}; raise SystemExit({function}())"
        root = str(PurePosixPath(main).parents[depth])
        return self._finished(project, main, Recipe((ARENA_PYTHON, "-P", "-c", code)), [root])

    def _finished(self, project: Project, main: str, recipe: Recipe, roots: list[str]) -> Recipe:
        facts = _pyproject(project).get("project", {})
        name = str(facts.get("name", "")) if isinstance(facts, dict) else ""
        if re.fullmatch(r"[\w.-]+", name):
            # A package may ask for its own version, as if it had been installed.
            text = f"Metadata-Version: 2.1\nName: {name}\nVersion: {facts.get('version', 0)}\n"
            folder = f"{_EXTRA_PATH}/{re.sub(r'[.-]', '_', name)}-0.dist-info"
            recipe = replace(recipe, files={f"{folder}/METADATA": text})
        roots = list(dict.fromkeys(roots))
        if recipe.links or recipe.files:
            roots.append(_EXTRA_PATH)
        recipe = replace(recipe, paths={"PYTHONPATH": tuple(roots)} if roots else {})
        return self.with_packages(project, recipe, ARENA_PYTHON)

    def _imported(self, project: Project, main: str) -> set[str]:
        """Return the modules outside the standard library that a program imports, as `a.b`."""
        found = set()
        for name in self.files_used(project, main):
            for module, first, several in _IMPORTED.findall(project.text(name)):
                plain = (clause.split()[0] for clause in several.split(",") if clause.strip())
                found |= {f"{module}.{first}"} if module else set(plain)
        return {name for name in found if name.partition(".")[0] not in sys.stdlib_module_names}

    def with_packages(self, project: Project, recipe: Recipe, commands: str) -> Recipe:
        if not (python := _interpreter(commands)):
            return recipe
        folders = [project.folder, *project.folder.parents]
        if f"{STAND_IN}/requirements.txt" in project:
            folders.insert(0, project.folder / STAND_IN)
            paths = (*recipe.paths.get("PYTHONPATH", ()), f"{STAND_IN}/site-packages")
            recipe = replace(recipe, paths=recipe.paths | {"PYTHONPATH": paths})
        for folder in folders:
            if any(name.lower() in _NEEDS for name in project.at(folder).names):
                # It is slow to import, and most bots have no need of it.
                from arena.bots.packages.python_manifests import python_needs

                needs = python_needs(project.root / folder, project.root, python, project.notes)
                return replace(recipe, needs=(*recipe.needs, needs)) if needs else recipe
        return recipe


def _interpreter(commands: str) -> str | None:
    """Return the Python that the commands run, or None if it is one that the bot may have brought.
    Packages are fetched by running it, so it must be the host's."""
    found = _INTERPRETER.search(commands)
    if found and found[1]:
        path = PurePosixPath(posixpath.normpath(found[0]))
        return str(path) if str(path.parent) in (*SYSTEM_PROGRAMS, "/usr/local/bin") else None
    return found[0] if found else "python3"


def _provides(project: Project, root: str, module: str) -> bool:
    start = posixpath.normpath(f"{root}/{module.partition('.')[0]}")
    return f"{start}.py" in project or any(n.startswith(f"{start}/") for n in project.names)


def _own_name(project: Project, imported: set[str]) -> str | None:
    """Return the package name under which the bot's modules import one another, if no folder here
    has that name."""
    names = {*project.aliases, *project.folder.parts}
    for module in sorted(imported):
        top, _, rest = module.partition(".")
        is_named = top in names or "__init__.py" in project
        if is_named and rest and _provides(project, ".", rest) and not _provides(project, ".", top):
            return top
    return None


def _pyproject(project: Project) -> dict[str, Any]:
    with suppress(InputError):  # reading the bot's needs will report it
        return read_toml(project.path("pyproject.toml")) if "pyproject.toml" in project else {}
    return {}


def _scripts(project: Project) -> dict[str, Any]:
    scripts: dict[str, Any] = {}
    for name in ("setup.py", "setup.cfg"):
        listed = project.text(name).partition("console_scripts")[2]
        scripts |= dict(re.findall(r"([\w.-]+) *= *([\w.]+:[\w.]+)", listed))
    document = _pyproject(project)
    with suppress(AttributeError, TypeError, ValueError):
        scripts |= document.get("tool", {}).get("poetry", {}).get("scripts", {})
        scripts |= document.get("project", {}).get("scripts", {})
    return scripts
