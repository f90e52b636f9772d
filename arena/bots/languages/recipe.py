"""How a snapshot is built and started: from its bot.toml, or else from its main file."""

import re
import shlex
from pathlib import Path

from msgspec import Struct

from arena.bots.source.files import is_document, is_executable
from arena.errors import InputError
from arena.text import listing, shorten
from arena.userfiles.documents import read_toml
from arena.userfiles.section import Section

# Stands for the Python that runs the arena, on whichever machine the bot plays.
ARENA_PYTHON = "{python}"

SOURCE_ENDINGS = (".py", ".js", ".mjs", ".java", ".c", ".cpp", ".cc", ".rs", ".sh")
_MAIN_NAMES = ("main", "bot", "__main__", "index", "run")
_MAIN = re.compile(rb"""\b(?:int|void|fn) +main *\(|__name__ *== *["']__main__""")
_SHELL_WORDS = ("&&", "||", "|", ">", ">>", "<", "2>&1")
_PROGRAM = "./arena-bot"


class Recipe(Struct, frozen=True):
    command: tuple[str, ...]
    build: tuple[str, ...] = ()


def recipe_of(folder: Path, name: str) -> Recipe:
    start = starting_point(folder, name)
    if start.name.lower() == "bot.toml":
        return _read_recipe(start)
    return _infer_recipe(start, alone=len(list(folder.iterdir())) == 1)


def starting_point(folder: Path, name: str) -> Path:
    """Its bot.toml, or its main file, which the bot's own file or folder `name` may mark."""
    files = sorted(path for path in folder.iterdir() if path.is_file())
    for path in files:
        if path.name.lower() == "bot.toml":
            return path
        if path.name.lower() == "bot.toml.txt":
            raise InputError(f"its {path.name} must be named bot.toml.")
    return _main_file(files, name)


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


def _read_recipe(path: Path) -> Recipe:
    try:
        values = read_toml(path)
    except InputError as error:  # the author knows it as bot.toml, not by its place in the cache
        raise InputError(str(error).replace(str(path), path.name)) from None
    section = Section(values, path.name, ("command", "build"))
    command = read_command(section, "command")
    if not command or not command[0]:
        section.wrong("command", 'what starts the bot, such as "python3 bot.py"')
    return Recipe(command, read_command(section, "build"))


def _main_file(files: list[Path], name: str) -> Path:
    sources = [path for path in files if path.suffix.lower() in SOURCE_ENDINGS]
    programs = sources or [path for path in files if is_executable(path)]
    named = [path for path in programs if path.stem.lower() in (*_MAIN_NAMES, name.lower())]
    for candidates in (programs, named, list(filter(_has_main, named or sources)), files):
        if len(candidates) == 1:
            return candidates[0]
    if not programs:
        raise InputError("it has no source file, program or bot.toml at its top level.")
    choices = shorten(listing(path.name for path in named or programs))
    raise InputError(
        f"any of {choices} could be its main file. Name one main, or add a bot.toml with the "
        "`command` that starts it, and any `build`."
    )


def _has_main(source: Path) -> bool:
    if source.suffix.lower() == ".js":  # which has no mark, but this is the kit's
        return source.stem == "strategy"
    with source.open("rb") as file:
        return bool(_MAIN.search(file.read(1_000_000)))


def _why_not_a_program(file: Path) -> str:
    ending = file.suffix.lower()
    if file.with_suffix("").suffix.lower() in SOURCE_ENDINGS:
        return f"Rename it to {file.stem}."
    if ending == ".zip":
        return "Zip the bot's files, and not another zip."
    if ending in (".gz", ".tgz", ".tar", ".rar", ".7z", ".xz", ".bz2"):
        return "The only archives that are read are zips."
    if is_document(file) or ending in (".class", ".jar", ".exe"):
        return "Enter the bot's source, or a folder with a bot.toml."
    return f"If it is a program, run: chmod +x {shlex.quote(file.name)}"


def _infer_recipe(main: Path, alone: bool) -> Recipe:
    file = f"./{main.name}"

    def sources(*endings: str) -> list[str]:
        found = (path for path in main.parent.rglob("*") if path.suffix.lower() in endings)
        return sorted(f"./{path.relative_to(main.parent)}" for path in found)

    match main.suffix.lower():
        case ".py":  # -P, so that a bot named random.py can still import random
            return Recipe((ARENA_PYTHON, "-P", file) if alone else (ARENA_PYTHON, file))
        case ".js" | ".mjs":
            return Recipe(("node", file))
        case ".java" if alone:  # the launcher takes any class name, whatever the file is called
            return Recipe(("java", file))
        case ".java":
            build = ("javac", "-encoding", "UTF-8", "-d", ".", *sources(".java"))
            return Recipe(("java", "-cp", ".", main.stem), build)
        case ".c":
            return Recipe((_PROGRAM,), ("cc", "-O2", "-o", _PROGRAM, *sources(".c"), "-lm"))
        case ".cpp" | ".cc":
            return Recipe((_PROGRAM,), ("c++", "-O2", "-o", _PROGRAM, *sources(".cpp", ".cc")))
        case ".rs":
            flags = ("-O", "--edition=2021", "--crate-name=bot")
            return Recipe((_PROGRAM,), ("rustc", *flags, "-o", _PROGRAM, file))
        case ".sh":
            return Recipe((*(shebang(main) or ["sh"]), file))
    if not is_executable(main):
        raise InputError(
            f"{main.name} is not executable, nor a {listing(SOURCE_ENDINGS, 'or')} file. "
            + _why_not_a_program(main)
        )
    return Recipe((file,))


def shebang(script: Path) -> list[str]:
    """The command in a script's first line, less any `env`. Empty if it has none."""
    with script.open("rb") as file:
        line = file.readline(256)
    if not line.startswith(b"#!"):
        return []
    if line.endswith(b"\r\n"):
        raise InputError(
            f"{script.name} has Windows line ends (CRLF), which break its #! line. "
            "Save it with LF line ends."
        )
    words = line[2:].decode(errors="replace").replace("\0", "").split()
    if words and Path(words[0]).name == "env":
        words = words[2:] if words[1:2] == ["-S"] else words[1:]
    return words
