"""The main file of a flat folder, by its name alone.

A bot's stored games are those of the file that this picks, so the rule may not change. `recognise`
overrules it where the file is plainly not the bot.
"""

import re
from pathlib import Path

from arena.bots.languages.roles import MAIN_NAMES
from arena.bots.source.files import is_executable

_ENDINGS = (".py", ".js", ".mjs", ".java", ".c", ".cpp", ".cc", ".rs", ".sh")
_MAIN = re.compile(rb"""\b(?:int|void|fn) +main *\(|__name__ *== *["']__main__""")


def flat_main(folder: Path, name: str) -> str | None:
    """`name` is that of the bot's own file or folder."""
    files = sorted(path for path in folder.iterdir() if path.is_file())
    sources = [path for path in files if path.suffix.lower() in _ENDINGS]
    programs = sources or [path for path in files if is_executable(path)]
    named = [path for path in programs if path.stem.lower() in (*MAIN_NAMES, name.lower())]
    for candidates in (programs, named, list(filter(_has_main, named or sources))):
        if len(candidates) == 1:
            return candidates[0].name
    return None


def _has_main(source: Path) -> bool:
    if source.suffix.lower() == ".js":  # which has no mark, but this is the kit's
        return source.stem == "strategy"
    with source.open("rb") as file:
        return bool(_MAIN.search(file.read(1_000_000)))
