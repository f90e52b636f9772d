"""A bot with other arguments or variables, typed as in a shell: `"DEPTH=3 ./mine --bold"`.

Among the variables, `outputs=PATH` declares an output, as that key does in a tournament file.
"""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from arena.bots.source.entry import MAX_NAME_CHARACTERS, Entry, clean_name, locate, resolve
from arena.bots.source.finding import entry_at
from arena.system import system

_SETTING = re.compile(r"([A-Za-z_]\w*)=(.*)", re.DOTALL)


def variant_in(text: str, base: Path = Path()) -> Entry | None:
    """Return the variant that `text` spells, or None if it is only a path or its bot is missing."""
    if os.path.lexists(locate(text, base)) or "\0" in text:
        return None
    try:
        words = system.split(text)
    except ValueError:
        return None
    env, outputs = {}, []
    while words and (setting := _SETTING.fullmatch(words[0])):
        if setting[1] == "outputs":
            outputs.append(resolve(setting[2], base))
        else:
            env[setting[1]] = setting[2]
        words = words[1:]
    if not (words and (env or words[1:])):
        return None
    path = locate(words[0], base)
    if not os.path.lexists(path):
        return None
    # `./my bot` is more likely a mistyped path than `./my` with an argument.
    if not (env or words[1].startswith("-") or re.search(r"[=\d]", words[1])):
        return None
    return varied(replace(entry_at(path), outputs=tuple(outputs)), words[1:], env)


def varied(entry: Entry, args: Sequence[str], env: Mapping[str, str], name: str = "") -> Entry:
    """Return the entry with more arguments and variables. Its build does not see the variables, so
    that every variant shares one build."""
    words = [entry.name, *(f"{key}={value}" for key, value in env.items()), *args]
    return replace(
        entry,
        name=name or clean_name(" ".join(words)[: MAX_NAME_CHARACTERS - 5]),
        args=(*entry.args, *args),
        variant_env=entry.variant_env | dict(env),
    )
