"""Shell scripts, and programs that need no build."""

import posixpath
import re
from collections.abc import Iterable

from arena.bots.languages.language import Language
from arena.bots.languages.project import Project
from arena.bots.languages.recipe import Recipe
from arena.bots.source.files import is_executable, is_program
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
        return {main, *(name for name in project.names if posixpath.basename(name) in words)}

    def is_helper(self, project: Project, main: str) -> bool:
        return bool(_RUNS_THE_ARENA.search(project.text(main)))

    def speaks(self, project: Project, files: Iterable[str]) -> bool:
        text = "\n".join(project.text(name) for name in files if name.endswith(".sh"))
        return bool(re.search(r"(?m)^[^#\n]*legal", text) or _STARTS_A_PROGRAM.search(text))

    def recipes(self, project: Project, main: str) -> list[Recipe]:
        return [Recipe((*(shebang(project.path(main)) or ["sh"]), f"./{main}"))]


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
