"""Adding or changing a path in a tournament file's `bots`, and no other line of it."""

import codecs
import re
from collections.abc import Callable
from functools import partial
from itertools import takewhile
from typing import Any

import tomlkit
from tomlkit.items import AoT, Item

from arena.userfiles.encoding import UNICODE, encoding_of
from arena.userfiles.section import plain

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_LINE_END = re.compile(r"\r\n|\r|\n")
_MARK = "\ufeff"


def with_bot(content: bytes, path: str) -> bytes:
    """Return a tournament file's bytes with `path` added to its `bots`.

    The file must be one that `read_entries` has accepted.
    """
    return _edited(content, path, _append)


def with_bot_moved(content: bytes, is_old: Callable[[str], bool], path: str) -> bytes:
    """Return a tournament file's bytes with `path` in place of each bot's path that `is_old`."""
    return _edited(content, path, partial(_move, is_old))


def _edited(content: bytes, path: str, edit: Callable[[str, Item], str]) -> bytes:
    encoding = _encoding_to_keep(content)
    text = content.decode(encoding, "surrogateescape")
    quoted = tomlkit.string(path).as_string()
    if encoding not in UNICODE:  # it may lack the path's letters, or be the wrong code page
        quoted = "".join(char if char.isascii() else f"\\U{ord(char):08X}" for char in quoted)
    mark, text = (_MARK, text[1:]) if text.startswith(_MARK) else ("", text)
    edited = edit(_LINE_END.sub("\n", text), tomlkit.value(quoted))
    return (mark + _with_line_ends_of(text, edited)).encode(encoding, "surrogateescape")


def _encoding_to_keep(content: bytes) -> str:
    """Return an encoding that writes the same bytes back, whatever this machine's byte order."""
    encoding = encoding_of(content)
    if encoding in ("utf-16", "utf-32"):
        return encoding + ("-le" if content.startswith(codecs.BOM_UTF16_LE) else "-be")
    return "utf-8" if encoding == "ascii" else encoding


def _append(text: str, path: Item) -> str:
    document = tomlkit.parse(text)
    key = next(key for key in document if plain(key) == "bots")
    bots: Any = document[key]
    if isinstance(bots, str):
        document[key] = [bots, path]
    else:
        bots.append({"path": path} if isinstance(bots, AoT) else path)
    return tomlkit.dumps(document)


def _move(is_old: Callable[[str], bool], text: str, path: Item) -> str:
    document = tomlkit.parse(text)
    key = next(key for key in document if plain(key) == "bots")
    bots: Any = document[key]
    slots: list[tuple[Any, Any]] = [(document, key)]
    if not isinstance(bots, str):
        slots = [(bots, index) for index, bot in enumerate(bots) if isinstance(bot, str)]
        tables = [bot for bot in bots if not isinstance(bot, str)]
        slots += [(bot, key) for bot in tables for key in bot if plain(key) == "path"]
    for holder, slot in slots:
        if is_old(str(holder[slot])):
            holder[slot] = path
    return tomlkit.dumps(document)


def _with_line_ends_of(original: str, edited: str) -> str:
    """Return the edited text with the original's line ends.

    Lines that did not change keep their own ends. The rest take the first line's.
    """
    lines, new = _LINE.findall(original), _LINE.findall(edited)
    old = [_LINE_END.sub("\n", line) for line in lines]
    head = _alike(old, new)
    tail = _alike(old[head:][::-1], new[head:][::-1])
    end = found[0] if (found := _LINE_END.search(original)) else "\n"
    changed = [line.replace("\n", end) for line in new[head : len(new) - tail]]
    return "".join([*lines[:head], *changed, *lines[len(lines) - tail :]])


def _alike(one: list[str], other: list[str]) -> int:
    """Return how many lines two lists have in common at their start."""
    return sum(takewhile(bool, map(str.__eq__, one, other)))
