"""Languages that the arena recognises but does not build. Each has a bot.toml to start from."""

import shlex
from pathlib import PurePosixPath

from arena.bots.languages.language import PROTOCOL_WORDS, Candidate, Language
from arena.bots.languages.offers import as_bot_toml
from arena.bots.languages.project import Project
from arena.bots.languages.recipe import Recipe
from arena.bots.source.files import is_executable, is_program
from arena.errors import InputError

# By a file's ending: the language, its command and its build. {} stands for the main file.
_USUAL = {
    ".rb": ("Ruby", "ruby {}", ""),
    ".pl": ("Perl", "perl {}", ""),
    ".php": ("PHP", "php {}", ""),
    ".lua": ("Lua", "lua {}", ""),
    ".r": ("R", "Rscript {}", ""),
    ".jl": ("Julia", "julia {}", ""),
    ".rkt": ("Racket", "racket {}", ""),
    ".exs": ("Elixir", "elixir {}", ""),
    ".dart": ("Dart", "dart run {}", ""),
    ".hs": ("Haskell", "./bot", "ghc -O2 -o bot {}"),
    ".ml": ("OCaml", "./bot", "ocamlopt -o bot {}"),
    ".swift": ("Swift", "./bot", "swiftc -O -o bot {}"),
    ".nim": ("Nim", "./bot", "nim c -d:release -o:bot {}"),
    ".zig": ("Zig", "./bot", "zig build-exe -O ReleaseSafe --name bot {}"),
    ".kt": ("Kotlin", "java -jar bot.jar", "kotlinc . -include-runtime -d bot.jar"),
}


class Other(Language):
    name = "other"

    def programs(self, project: Project) -> list[str]:
        """Return the files in these languages, except any script that starts by its #! line."""
        names = project.own(*_USUAL)
        return [
            n for n in names if not (is_executable(project.path(n)) and is_program(project.path(n)))
        ]

    def speaks(self, candidate: Candidate) -> bool:
        return bool(PROTOCOL_WORDS.search(candidate.project.text(candidate.main)))

    def recipe(self, project: Project, main: str) -> Recipe:
        _, *lines = _USUAL[PurePosixPath(main).suffix.lower()]
        command, build = (tuple(shlex.split(line.format(shlex.quote(main)))) for line in lines)
        return Recipe(command, (build,) if build else ())


class NeedsBotToml(InputError):
    def __init__(self, bot: Candidate) -> None:
        language = _USUAL[PurePosixPath(bot.main).suffix.lower()][0]
        place = bot.project.full_name(PurePosixPath(bot.main).parts[0])
        super().__init__(
            f"{bot.full_name} is in {language}, so it needs a bot.toml that says how to run it.\n"
            f"Save one beside {place}, and enter that folder. You can start from this:"
            f"{as_bot_toml(bot.recipe())}"
        )
