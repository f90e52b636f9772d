"""Users' text in a page: names that must fit a small place, and text that runs right to left."""

import re
from collections import Counter
from collections.abc import Sequence

from markupsafe import Markup, escape

from arena.text import printable

_RIGHT_TO_LEFT = "\u0590-\u08ff\u200f\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff"
_RUN = re.compile(rf"[{_RIGHT_TO_LEFT}](?:[ _.-]*[{_RIGHT_TO_LEFT}]|\d)*")
_HEAD = 3


def isolated(name: str) -> Markup:
    """Return a name in a <bdi> element, so that its direction affects nothing beside it.

    Otherwise a right-to-left name takes the number beside it along, and -10 reads as 10-.
    """
    return Markup("<bdi>{}</bdi>").format(printable(name))


def prose(message: str) -> Markup:
    """Return one of the arena's messages as HTML. Backticks mark code, and indents mark a log."""
    parts = re.split(r"((?:\n    .*)+)\n?", str(escape(printable(message))))
    for number, part in enumerate(parts):
        if number % 2:
            parts[number] = "<samp>{}</samp>".format(part.replace("\n    ", "\n")[1:])
        else:
            parts[number] = _RUN.sub(
                r"<bdi>\g<0></bdi>", re.sub("`([^`\n]+)`", r"<code>\1</code>", part)
            )
    return Markup("".join(parts))


def short_names(names: Sequence[str], width: int) -> list[str]:
    """Shorten the names to `width`, keeping the part of each that tells it from the others.

    A name stays longer than `width` only if it would otherwise match another.
    """
    distinct = set(names)
    widths = dict.fromkeys(distinct, width)
    while True:
        short = {name: _cut(name, distinct - {name}, widths[name]) for name in distinct}
        uses = Counter(short.values())
        if not (alike := [name for name in distinct if uses[short[name]] > 1]):
            return [short[name] for name in names]
        for name in alike:
            widths[name] += 2


def _cut(name: str, others: set[str], width: int) -> str:
    if len(name) <= width:
        return name
    shared = max((_shared_letters(name, other) for other in others), default=0)
    if shared < width - _HEAD:
        return f"{name[: width - 1]}…"
    room = width - _HEAD - 1
    start = max(_HEAD, min(shared - 2, len(name) - room))
    tail = name[start:] if len(name) - start <= room else f"{name[start : start + room - 1]}…"
    return f"{name[:_HEAD]}…{tail}"


def _shared_letters(name: str, other: str) -> int:
    differences = (n for n, (a, b) in enumerate(zip(name, other, strict=False)) if a != b)
    return next(differences, min(len(name), len(other)))
