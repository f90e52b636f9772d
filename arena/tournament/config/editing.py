"""Adding or changing a path in a tournament file's `bots`, and no other line of it."""

import codecs
import re
from collections.abc import Callable
from itertools import takewhile
from typing import Any

import tomlkit
from tomlkit.items import AoT

from arena.userfiles.encoding import encoding_of
from arena.userfiles.section import plain

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_LINE_END = re.compile(r"\r\n|\r|\n")
_MARK = "\ufeff"


def with_bot(content: bytes, path: str) -> bytes:
    """`content` is a file that `read_entries` has accepted."""
    return _edited(content, lambda text: _append(text, path))


def with_bot_moved(content: bytes, is_old: Callable[[str], bool], path: str) -> bytes:
    """`path` in place of each one that `is_old`."""
    return _edited(content, lambda text: _move(text, is_old, path))


def _edited(content: bytes, edit: Callable[[str], str]) -> bytes:
    encoding = _exact_encoding(content)
    text = content.decode(encoding, "surrogateescape")  # a comment may be in an old code page
    mark, text = (_MARK, text[1:]) if text.startswith(_MARK) else ("", text)
    edited = edit(_LINE_END.sub("\n", text))
    return (mark + _with_line_ends_of(text, edited)).encode(encoding, "surrogateescape")


def _exact_encoding(content: bytes) -> str:
    """One that leaves the byte order and its mark alone."""
    encoding = encoding_of(content[:4]).removesuffix("-sig")
    if encoding in ("utf-16", "utf-32"):
        return encoding + ("-le" if content.startswith(codecs.BOM_UTF16_LE) else "-be")
    return encoding


def _append(text: str, path: str) -> str:
    document = tomlkit.parse(text)
    key = next(key for key in document if plain(key) == "bots")
    bots: Any = document[key]
    if isinstance(bots, str):
        document[key] = [bots, path]
    else:
        bots.append({"path": path} if isinstance(bots, AoT) else path)
    return tomlkit.dumps(document)


def _move(text: str, is_old: Callable[[str], bool], path: str) -> str:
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
    """Lines that did not change keep their own ends. The rest take the first line's."""
    lines, new = _LINE.findall(original), _LINE.findall(edited)
    old = [_LINE_END.sub("\n", line) for line in lines]
    head = _alike(old, new)
    tail = _alike(old[head:][::-1], new[head:][::-1])
    end = found[0] if (found := _LINE_END.search(original)) else "\n"
    changed = [line.replace("\n", end) for line in new[head : len(new) - tail]]
    return "".join([*lines[:head], *changed, *lines[len(lines) - tail :]])


def _alike(one: list[str], other: list[str]) -> int:
    """How many lines the two start with in common."""
    return sum(takewhile(bool, map(str.__eq__, one, other)))
