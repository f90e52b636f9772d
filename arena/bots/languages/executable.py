"""Programs that need no build: scripts, and what came already built."""

import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath

from arena.bots.languages import roles
from arena.bots.languages.bot_toml import with_packages_of
from arena.bots.languages.language import Candidate, Language
from arena.bots.languages.project import Project
from arena.bots.languages.recipe import Recipe
from arena.bots.source.files import is_executable, is_program
from arena.bots.source.names import is_paper
from arena.bots.toolchains import shebang

# A command that starts a program, with no pipe or file in place of the script's own input.
_STARTS_A_PROGRAM = re.compile(
    r"""(?m)^(?:[^#|\n]*[;&])?[ \t]*(?:\w+=\S* +)*(?:exec\b|\./|/|["']?\$|\S*python|pypy|node"""
    r"|java\b|ruby|perl|php|lua|jq|Rscript|julia|deno|bun|dotnet|mono|tclsh|swipl|racket|sbcl"
    r"|guile|awk)[^<\n]*$"
)
_BUILDS = re.compile(
    r"(?m)^[^#\n]*\b(cargo|make|cmake|mvnw?|gradlew?|npm|javac|g?cc|[gc]\+\+|rustc|pip3?|uv|poetry"
    r"|activate|go (run|build)|dotnet (run|build))(?![\w.-])"
)
_RUNS_THE_ARENA = re.compile(r"(?m)^[^#\n]*\barena (run|check|compare|submit|play|replay)\b")
_NOT_A_PROGRAM = re.compile(r"(^|/)(lib|dependency)/|^libs/|-(wrapper|sources|javadoc)\.jar$")


class Script(Language):
    """A .sh file, or any other that has the run bit and a #! line."""

    name = "script"
    endings = (".sh",)

    def __init__(self, languages: Sequence[Language]) -> None:
        self._languages = {
            ending: language for language in languages for ending in language.endings
        }

    def programs(self, project: Project) -> list[str]:
        others = [n for n in _executables(project) if project.text(n).startswith("#!")]
        others = [name for name in others if not self._language_of(name)]
        return sorted({*others, *project.own(".sh")})

    def is_built(self, project: Project, main: str) -> bool:
        """Return whether this is a shell script that builds the bot. Such a script does the arena's
        work, but at each start and on the clock."""
        return _is_shell(project, main) and bool(_BUILDS.search(project.text(main)))

    def files_used(self, project: Project, main: str) -> set[str]:
        """Return the script and the files that its commands name. A command names a module without
        its ending."""
        commands = " ".join(_STARTS_A_PROGRAM.findall(project.text(main)))
        words = {posixpath.basename(word) for word in re.findall(r"[\w./-]+", commands)}
        words |= {word.rpartition(".")[2] for word in words if not word.endswith(".py")}

        def is_named(path: PurePosixPath) -> bool:
            module = path.parent.name if path.stem in ("__main__", "index") else path.stem
            return path.name in words or (path.suffix in (".py", ".js") and module in words)

        return {main, *(name for name in project.names if is_named(PurePosixPath(name)))}

    def speaks(self, candidate: Candidate) -> bool:
        project, text = candidate.project, candidate.project.text(candidate.main)
        if _RUNS_THE_ARENA.search(text):
            return False
        if re.search(r"(?m)^[^#\n]*legal", text) or candidate.is_built:
            return True
        return any(self._is_a_bot(project, name) for name in candidate.files - {candidate.main})

    def _is_a_bot(self, project: Project, name: str) -> bool:
        if language := self._language_of(name):
            return Candidate(language, project, name).speaks
        compiled = (ending for ending, known in self._languages.items() if known.is_compiled)
        is_old_build = name in Built().programs(project) and project.own(*compiled)
        return not (is_old_build or name.endswith(".sh") or is_paper(PurePosixPath(name)))

    def _language_of(self, name: str) -> Language | None:
        return self._languages.get(PurePosixPath(name).suffix.lower())

    def recipe(self, project: Project, main: str) -> Recipe:
        # A .sh file may have lost its run bit on its way here.
        shell = (shebang(project.path(main)) or ["sh"]) if main.lower().endswith(".sh") else []
        languages = dict.fromkeys(self._languages.values())
        return with_packages_of(languages, project, Recipe((*shell, f"./{main}")))


class Built(Language):
    """A compiled program, or a runnable jar."""

    name = "built"
    endings = (".jar",)

    def programs(self, project: Project) -> list[str]:
        compiled = [
            name for name in _executables(project) if not project.text(name).startswith("#!")
        ]
        return [*compiled, *runnable_jars(project)]

    def is_built(self, project: Project, main: str) -> bool:
        return True

    def speaks(self, candidate: Candidate) -> bool:
        """Return True, since there is no source to tell by."""
        return True

    def recipe(self, project: Project, main: str) -> Recipe:
        return Recipe(
            ("java", "-jar", f"./{main}") if main.lower().endswith(".jar") else (f"./{main}",)
        )


def runnable_jars(project: Project) -> list[str]:
    jars = [name for name in project.ending_in(".jar") if not _NOT_A_PROGRAM.search(name)]
    runnable = [name for name in jars if _is_runnable(project.path(name))]
    # Of the jars that one build makes, the largest has the libraries in it.
    runnable.sort(key=lambda name: project.path(name).stat().st_size)
    made = [name for name in runnable if roles.is_generated(name)]
    return [name for name in runnable if name not in made] or made[-1:]


def _is_runnable(jar: Path) -> bool:
    damage = (zipfile.BadZipFile, zlib.error, KeyError, ValueError, RuntimeError, EOFError, OSError)
    with suppress(*damage), zipfile.ZipFile(jar) as opened:
        member = opened.getinfo("META-INF/MANIFEST.MF")
        if member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            with opened.open(member) as manifest:
                return b"main-class:" in manifest.read(2**16).lower()
    return False


def _executables(project: Project) -> Iterator[str]:
    names = (name for name in project.names if posixpath.dirname(name) in ("", "bin", "src"))
    names = (name for name in names if not re.search(r"\.(so|dylib)\b", name))
    return (n for n in names if is_executable(project.path(n)) and is_program(project.path(n)))


def _is_shell(project: Project, name: str) -> bool:
    return name.lower().endswith(".sh") or "sh" in project.text(name).partition("\n")[0]
