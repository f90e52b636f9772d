"""TOML and JSON-lines files. A syntax error names the file and the line."""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from arena.errors import InputError
from arena.text import shorten
from arena.userfiles.encoding import read_lines, read_text

# A thousand entrants, each with a table of its own, fit several times over.
MAX_TOML_BYTES = 1_000_000
# The longest game that the rules allow exports to about 16 MB.
MAX_JSON_LINE_CHARACTERS = 32_000_000

# tomllib takes quadratic time and memory over a key of very many parts.
_DEEP_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){100}""")
# Python refuses to print such a number, so no message could quote it.
_HUGE_NUMBER = re.compile(r"\b0[xob][0-9a-fA-F_]{1000}")


def read_toml(
    path: Path, limit: int = MAX_TOML_BYTES, *, called: str | None = None
) -> dict[str, Any]:
    """Return a TOML file's tables. Raises InputError, which names the file as `called`, or else
    by its path."""
    called = called or str(path)
    text = read_text(path, limit, called=called)
    if _HUGE_NUMBER.search(text):
        raise InputError(f"{called} has a number of over 1,000 digits.")
    try:
        if _DEEP_KEY.search(text):
            raise RecursionError
        return tomllib.loads(text)
    except RecursionError:
        raise InputError(f"{called} is nested too deeply to be read.") from None
    except ValueError as error:
        # Before Python 3.14, tomllib gives the line only in its message.
        found = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(found[1]) - 1] if found else ""
        advice = _advice(line) if line else ""
        raise InputError(f"{called} is not valid TOML: {error}.{advice}") from None


def _advice(line: str) -> str:
    advice = ""
    if re.search("[\u201c\u201d\u2018\u2019]", line):
        advice = '\nIt has curly quotes. Use straight ones: "like this".'
    elif re.search("[\u00a0\u200b\ufeff]", line):
        advice = "\nIt has an invisible character, such as a no-break space. Type it again."
    elif "\\" in line:
        advice = "\nIn a path, write / in place of \\."
    elif re.search(r"=\s*(True|False|TRUE|FALSE)\b", line):
        advice = "\nWrite true and false in small letters."
    elif re.search(r"=\s*\[?\s*[A-Za-z./]", line):
        advice = '\nText goes in quotes: "like this".'
    return f"\n    {shorten(line.strip())}{advice}"


def read_json_lines(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield each line's place, worded for a message, and its object. Raises InputError."""
    for number, line in read_lines(path, MAX_JSON_LINE_CHARACTERS):
        where = f"{path}, line {number}"
        try:
            value = msgspec.json.decode(line)
        except RecursionError:
            raise InputError(f"{where}: nested too deeply to be read.") from None
        except msgspec.DecodeError as error:
            cause = "a list starts here" if line.startswith("[") else error
            raise InputError(f"{where}: {cause}. Each line must hold one JSON object.") from None
        if not isinstance(value, dict):
            raise InputError(f"{where}: each line must hold one JSON object, in braces.")
        yield where, value
