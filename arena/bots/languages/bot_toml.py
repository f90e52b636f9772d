"""bot.toml, in which an author says how the bot is built and started."""

import re
from pathlib import Path

from arena.bots.languages.recipe import Recipe
from arena.errors import InputError
from arena.userfiles.documents import read_toml
from arena.userfiles.section import Section

_SHELL_WORDS = ("&&", "||", "|", ">", ">>", "<", "2>&1")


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


def read_bot_toml(path: Path) -> Recipe:
    try:
        values = read_toml(path)
    except InputError as error:  # the author knows it as bot.toml, not by its place in the cache
        raise InputError(str(error).replace(str(path), path.name)) from None
    section = Section(values, path.name, ("command", "build"))
    command, build = read_command(section, "command"), read_command(section, "build")
    if not command or not command[0]:
        section.wrong("command", 'what starts the bot, such as "python3 bot.py"')
    # These get the help that a project without a bot.toml does.
    tool = re.search(r"(?:^|&& |-c )(javac|cargo) ", " ".join(build))
    language = {"javac": "java", "cargo": "rust"}[tool[1]] if tool else ""
    return Recipe(command, (build,) if build else (), language=language)
