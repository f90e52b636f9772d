"""A label: what a course site says about one file or folder of its download."""

import re
from collections.abc import Iterable
from itertools import takewhile
from typing import NamedTuple

from arena.bots.source.receipt import Receipt
from arena.errors import InputError


class Label(NamedTuple):
    """A site's facts about one file or folder. `student` names the entrant. Results are stored
    under that name, so it may never change."""

    student: str
    key: str
    """A text that is the same for all that one sender handed in, and for nobody else's. What
    follows its last slash tells namesakes apart."""
    receipt: Receipt
    own_name: str | None = ""
    """The student's own name for a file. It is empty for a folder of theirs, and None for what
    is no part of the bot, such as a comment."""
    attempt: str = ""
    """The date, as it is spelt, where the site keeps earlier attempts."""


Labels = dict[str, Label]


class Unreadable(InputError):
    """The error for a site's download in which there is no telling what should play, or whose it
    is."""


def matches(pattern: re.Pattern[str], names: Iterable[str]) -> dict[str, dict[str, str]]:
    """Return the pattern's groups, for each name that fits it."""
    return {name: found.groupdict("") for name in names if (found := pattern.fullmatch(name))}


def shared_start(names: Iterable[str], separator: str) -> str:
    """Return the words that all the names start with. Each name keeps its last word."""
    columns = zip(*(name.split(separator)[:-1] for name in names), strict=False)
    shared = takewhile(lambda words: len(set(words)) == 1, columns)
    return separator.join(words[0] for words in shared)
