"""Shell scripts, and programs that need no build."""

import posixpath
import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from arena.bots.languages import roles
from arena.bots.languages.java import Java
from arena.bots.languages.javascript import JavaScript
from arena.bots.languages.language import Candidate, Language
from arena.bots.languages.project import Project
from arena.bots.languages.python import Python
from arena.bots.languages.recipe import Recipe
from arena.bots.source.files import is_executable, is_program
from arena.bots.source.names import is_paper
from arena.bots.toolchains import shebang

_RUNS_THE_ARENA = re.compile(r"(?m)^[^#\n]*\barena (run|check|compare|submit|play|replay)\b")
_STARTS_A_PROGRAM = re.compile(
    r"""(?m)^(?:[^#\n]*[;&|])?[ \t]*(?:\w+=\S* +)*(?:exec\b|\./|/|["']?\$|\S*python|pypy|node"""
    r"|java\b|ruby|perl|php|lua|jq|Rscript|julia|deno|bun|dotnet|mono|tclsh|swipl|racket|sbcl"
    r"|guile|awk|cargo run|npm (?:-s |--silent )?(?:run )?start|(?:uv|poetry) run)"
    r"(?!.*(?:-m +(?:pytest|unittest|pip|venv)|--version))"
)
_BUILDS = re.compile(
    r"(?m)^[^#\n]*\b(cargo|make|cmake|mvnw?|gradlew?|npm|javac|g?cc|[gc]\+\+|rustc|pip3?|uv|poetry"
    r"|activate)(?![\w.-])"
)


class Shell(Language):
    name = "shell"
    endings = (".sh",)

    def programs(self, project: Project) -> list[str]:
        return [name for name in project.own(".sh") if "/" not in name]

    def is_made(self, project: Project, main: str) -> bool:
        """One that builds the bot and then runs it does what the arena does itself, but at every
        start and on the bot's clock."""
        return bool(_BUILDS.search(project.text(main)))

    def reached(self, project: Project, main: str) -> set[str]:
        words = {posixpath.basename(word) for word in re.findall(r"[\w./-]+", project.text(main))}
        words |= {word.rpartition(".")[2] for word in words if not word.endswith(".py")}
        return {main, *(name for name in project.names if words & _ways_to_name(name))}

    def is_helper(self, project: Project, main: str) -> bool:
        return bool(_RUNS_THE_ARENA.search(project.text(main)))

    def speaks(self, project: Project, files: Iterable[str]) -> bool:
        text = "\n".join(project.text(name) for name in files if name.endswith(".sh"))
        if re.search(r"(?m)^[^#\n]*legal", text):
            return True
        starts_a_bot = _BUILDS.search(text) or any(_may_be_a_bot(project, name) for name in files)
        return bool(starts_a_bot and _STARTS_A_PROGRAM.search(text))

    def recipes(self, project: Project, main: str) -> list[Recipe]:
        return [Recipe((*(shebang(project.path(main)) or ["sh"]), f"./{main}"))]


def _ways_to_name(name: str) -> set[str]:
    """A command names a module or a class without its ending."""
    path = PurePosixPath(name)
    if path.name in ("__main__.py", "index.js"):
        return {path.name, path.parent.name}
    return {path.name, path.stem} if path.suffix in (".py", ".js", ".class") else {path.name}


def _may_be_a_bot(project: Project, name: str) -> bool:
    for language in (Python(), JavaScript(), Java()):
        if name.endswith(language.endings):
            is_whole = Candidate(language, project, name, uses=()).speaks
            return is_whole or (
                Candidate(language, project, name).speaks and not roles.is_tool(name)
            )
    return not (name.endswith(".sh") or is_paper(PurePosixPath(name)))


class Executable(Language):
    """Whatever has the run bit and no ending that is known."""

    name = "executable"

    def programs(self, project: Project) -> list[str]:
        names = (name for name in project.names if posixpath.dirname(name) in ("", "bin"))
        return [n for n in names if is_executable(project.path(n)) and is_program(project.path(n))]

    def is_made(self, project: Project, main: str) -> bool:
        return not project.text(main).startswith("#!") or Shell().is_made(project, main)

    def reached(self, project: Project, main: str) -> set[str]:
        return Shell().reached(project, main) if project.text(main).startswith("#!") else {main}

    def is_helper(self, project: Project, main: str) -> bool:
        return Shell().is_helper(project, main)

    def speaks(self, project: Project, files: Iterable[str]) -> bool:
        """Nothing can be told of it."""
        return True

    def recipes(self, project: Project, main: str) -> list[Recipe]:
        return [Recipe((f"./{main}",))]
