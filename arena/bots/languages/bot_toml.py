"""bot.toml, in which an author says how the bot is built and started."""

import posixpath
import re
from collections.abc import Iterable, Iterator

from arena.bots.languages.language import Candidate, Language
from arena.bots.languages.project import Project
from arena.bots.languages.recipe import Recipe
from arena.bots.packages.venvs import names_a_venv
from arena.errors import InputError
from arena.userfiles.documents import read_toml
from arena.userfiles.section import Section

_SHELL_WORDS = ("&&", "||", "|", ">", ">>", "<", "2>&1")
_WINDOWS_PYTHON = re.compile(r"(?i)(py|python3?)(\.exe)?")
_PY_VERSION = re.compile(r"-(V:)?3(\.\d+)?(-32|-64)?")


class BotToml(Language):
    """A bot.toml, treated as a language, since it declares a program as their manifests do."""

    def __init__(self, languages: Iterable[Language]) -> None:
        self._languages = languages

    def manifests_in(self, project: Project) -> list[str]:
        names = {name: posixpath.basename(name).lower() for name in project.own(".toml", ".txt")}
        found = [name for name, file in names.items() if file == "bot.toml"]
        if not found:
            for name, file in names.items():
                if file == "bot.toml.txt":
                    raise InputError(f"its {name} must be named bot.toml.")
        return sorted(found, key=lambda name: name.count("/"))

    def declared(self, project: Project) -> Iterator[Candidate]:
        yield Candidate(self, project, self.manifests_in(project)[0], is_declared=True, uses=())

    def speaks(self, candidate: Candidate) -> bool:
        return True

    def recipe(self, project: Project, main: str) -> Recipe:
        section = Section(read_toml(project.path(main), called=main), main, ("command", "build"))
        command, build = (_on_any_system(read_command(section, k)) for k in ("command", "build"))
        if not command or not command[0]:
            section.wrong("command", 'what starts the bot, such as "python3 bot.py"')
        tools = re.findall(r"(?:^|&& |-c )(\w+) ", " ".join(build)) or [command[0]]
        language = next((known.name for known in self._languages if known.builder in tools), "")
        recipe = Recipe(command, (build,) if build else (), language=language)
        if names_a_venv(command[0]):  # which has its own packages
            return recipe
        return with_packages_of(self._languages, project, recipe)


def _on_any_system(command: tuple[str, ...]) -> tuple[str, ...]:
    """Spell Python as every host does. Windows calls it `python`, or `py` with a version."""
    if not (command and _WINDOWS_PYTHON.fullmatch(command[0])):
        return command
    has_version = command[1:] and _PY_VERSION.fullmatch(command[1])
    return ("python3", *command[2 if has_version else 1 :])


def with_packages_of(languages: Iterable[Language], project: Project, recipe: Recipe) -> Recipe:
    """Return the recipe with the packages of each language that it runs, whether in its commands or
    in the scripts that they name."""
    words = [word for command in (recipe.command, *recipe.build) for word in command]
    lines = [" ".join(words)]
    for name in (posixpath.normpath(part) for word in words for part in word.split()):
        text = project.text(name)
        first = text.partition("\n")[0]
        if name.endswith(".sh") or first.startswith("#!"):
            lines.append(text if name.endswith(".sh") or "sh" in first else first)
    commands = "\n".join(lines).replace("#!", "")
    for language in languages:
        if language.commands.search(commands):
            recipe = language.with_packages(project, recipe, commands)
    return recipe


def read_command(section: Section, key: str) -> tuple[str, ...]:
    words = section.words(key)
    if isinstance(section.values.get(key), str) and (found := set(words) & set(_SHELL_WORDS)):
        line = section.values[key]
        if not any(f"{quote}{word}{quote}" in line for word in found for quote in "'\""):
            section.refuse(
                f"`{key}` has `{min(found)}`, but no shell runs it. "
                f'Write {key} = ["sh", "-c", "..."].'
            )
    return tuple(words)
