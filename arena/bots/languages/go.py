"""Go: a module, offline, with any libraries that are vendored; or else one folder's files."""

import posixpath
import re
from collections.abc import Iterator

from arena.bots.languages import roles
from arena.bots.languages.language import Candidate, Language
from arena.bots.languages.project import Project
from arena.bots.languages.recipe import PROGRAM, Recipe

_MAIN = re.compile(r"(?s)\bpackage\s+main\b.*\bfunc\s+main\s*\(")
_IGNORED = re.compile(r"(?m)^//go:build ignore\b")
# Nothing is downloaded, no C compiler is needed, and the user's own settings don't count.
_SETTINGS = {
    "GOTOOLCHAIN": "local", "GOPROXY": "off", "GONOPROXY": "none", "GOSUMDB": "off",
    "CGO_ENABLED": "0", "GOFLAGS": "-buildvcs=false", "GOENV": "off", "GO111MODULE": "on",
    "GOOS": "", "GOARCH": "",
}  # fmt: skip


class Go(Language):
    name = "go"
    endings = (".go",)
    manifests = ("go.mod",)
    is_compiled = True
    reads_input = re.compile(r"os\.Stdin|fmt\.Scan")
    imports = re.compile(r"\bimport\s*(?:\([^)]*|.*)")

    def declared(self, project: Project) -> Iterator[Candidate]:
        """Yield the module's main packages, each labelled with its folder's name."""
        for main in self.programs(project):
            if not roles.is_test_or_tool(main):
                yield Candidate(
                    self, project, main, True, posixpath.basename(posixpath.dirname(main))
                )

    def programs(self, project: Project) -> list[str]:
        return [name for name in _sources(project) if _MAIN.search(project.code(name))]

    def importable(self, project: Project) -> Iterator[tuple[str, str]]:
        """Pair each file with its package's name, since a package is imported whole. That is its
        folder's name or, at the top, the module's."""
        module = re.search(r"(?m)^module\s+(?:\S*/)?([\w-]+)", project.text("go.mod"))
        for name in _sources(project):
            if not _MAIN.search(project.code(name)):
                yield (
                    posixpath.basename(posixpath.dirname(name)) or (module[1] if module else ""),
                    name,
                )

    def files_used(self, project: Project, main: str) -> set[str]:
        return set().union(
            *(Language.files_used(self, project, n) for n in _package(project, main))
        )

    def recipe(self, project: Project, main: str) -> Recipe:
        folder = posixpath.dirname(main)
        sources = [f"./{name}" for name in _package(project, main)]
        if "go.mod" in project and len(_package(project, main)) == len(_in_folder(project, folder)):
            sources = [f"./{folder}"]  # so that go chooses among files for different systems
        return Recipe((PROGRAM,), (("go", "build", "-o", PROGRAM, *sources),), language=self.name)

    def variables(self, is_build: bool) -> dict[str, str]:
        return _SETTINGS if is_build else {}

    def advice(self, log: str) -> str:
        if not re.search(r"GOPROXY=off|missing go\.sum entry|no required module", log):
            return ""
        return (
            "Modules are not fetched. Run `go mod vendor`, and hand in its vendor/ with the rest."
        )


def _sources(project: Project) -> list[str]:
    names = (name for name in project.own(".go") if not name.endswith("_test.go"))
    return [name for name in names if not _IGNORED.search(project.text(name))]


def _in_folder(project: Project, folder: str) -> list[str]:
    return [name for name in _sources(project) if posixpath.dirname(name) == folder]


def _package(project: Project, main: str) -> list[str]:
    """List a main file and the files beside it, except any that have a main of their own."""
    beside = _in_folder(project, posixpath.dirname(main))
    return [name for name in beside if name == main or not _MAIN.search(project.code(name))]
