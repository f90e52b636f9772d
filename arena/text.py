"""Small pieces of wording. Text from a user or a bot goes through `printable` before it reaches a
terminal."""

import re
from collections.abc import Collection, Iterable
from datetime import datetime

# Control characters, line separators, bidirectional overrides and lone surrogates.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Return the text with escapes for whatever a terminal would obey, except newlines and tabs."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    return printable(text).replace("\n", "\\n").replace("\t", " ")


def shorten(text: str, limit: int = 200) -> str:
    return text if len(text) <= limit else text[: limit - 3] + "..."


def set_in(lines: str) -> str:
    """Return the lines indented, each after a newline, so that they can follow a message."""
    return "".join(f"\n    {line}" for line in lines.splitlines())


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def dated(moment: datetime) -> str:
    """Return the date and time to the minute, with the time zone."""
    return f"{moment:%Y-%m-%d %H:%M %Z}"


def listing(words: Iterable[object], last: str = "and") -> str:
    *rest, final = map(str, words)
    if not rest:
        return final
    if any(", " in word for word in (*rest, final)):  # a name may be written "Ruiz, Ana"
        return f"{'; '.join(rest)}; {last} {final}"
    return f"{', '.join(rest)} {last} {final}"


def names_meant(spelling: str, names: Collection[str]) -> list[str]:
    """Return the name that is spelt exactly so, or else all that differ only in letter case."""
    if spelling in names:
        return [spelling]
    return [name for name in names if name.casefold() == spelling.casefold()]


def suggest(word: str, choices: Iterable[str], otherwise: str = "") -> str:
    """Return a sentence that offers the choice nearest to `word`.

    If none is near, return `otherwise`, or without that a sentence that offers them all.
    """
    from difflib import get_close_matches

    choices = list(choices)
    if nearest := get_close_matches(word[:100].lower(), choices, n=1):
        return f"Did you mean `{nearest[0]}`?"
    if otherwise or not choices:
        return otherwise
    return f"Choose from {shorten(listing(choices, 'or'), 400)}."
