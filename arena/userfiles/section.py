"""A table of settings, read key by key.

What has one plain meaning is forgiven: letter case, stray spaces, a number in quotes.
Anything else is refused with the file, the key and what would be right.
"""

import math
import re
from collections.abc import Collection, Mapping
from typing import Any, NoReturn, TypeVar

from arena.errors import InputError
from arena.system import system
from arena.text import shorten, suggest

Choice = TypeVar("Choice", bound=str)

_NUMBER = re.compile(r"[+-]?\d{1,18}(\.\d{1,18})?")


def plain(word: str) -> str:
    """Return the spelling under which keys and choices are compared."""
    return re.sub(r"[\s_-]+", "_", word.strip().lower())


def as_number(value: object) -> int | float | None:
    if isinstance(value, str) and _NUMBER.fullmatch(value.strip()):
        value = float(value) if "." in value else int(value)
    if isinstance(value, float) and math.isfinite(value):
        return int(value) if value.is_integer() else value
    return value if type(value) is int else None


class Section:
    def __init__(
        self, values: Mapping[str, Any], where: str, keys: Collection[str] | None = None
    ) -> None:
        """Raise InputError if a key is given twice or, when there are `keys`, is not among them."""
        self.where = where
        self.values: dict[str, Any] = {}
        for spelling, value in values.items():
            key = plain(spelling)
            if keys is not None and key not in keys:
                self.refuse(f"unknown key `{shorten(spelling, 60)}`. {suggest(key, keys)}")
            if key in self.values:
                self.refuse(f"`{key}` is given twice. Keep one.")
            self.values[key] = value

    def __contains__(self, key: str) -> bool:
        return self.values.get(key) is not None

    def refuse(self, problem: str) -> NoReturn:
        raise InputError(f"{self.where}: {problem}")

    def wrong(self, key: str, wanted: str) -> NoReturn:
        if key not in self:
            self.refuse(f"`{key}` is missing. It must be {wanted}.")
        value = self.values[key]
        shown = str(value).lower() if isinstance(value, bool) else shorten(repr(value), 60)
        self.refuse(f"`{key}` must be {wanted}, not {shown}.")

    def is_off(self, key: str) -> bool:
        value = self.values.get(key)
        return value is False or (isinstance(value, str) and plain(value) in ("false", "off"))

    def flag(self, key: str) -> bool:
        word = plain(str(self.values.get(key, False)))
        if word not in ("true", "yes", "on", "false", "no", "off", "none"):
            self.wrong(key, "true or false")
        return word in ("true", "yes", "on")

    def integer(self, key: str, default: int, low: int, high: int) -> int:
        if key not in self:
            return default
        number = as_number(self.values[key])
        if not isinstance(number, int) or not low <= number <= high:
            self.wrong(key, f"a whole number from {low:,} to {high:,}")
        return number

    def text(self, key: str) -> str | None:
        if key not in self:
            return None
        value = self.values[key]
        if type(value) is int:
            return str(value)
        if not isinstance(value, str) or not value.strip() or "\0" in value:
            self.wrong(key, "text in quotes")
        return value.strip()

    def choice(self, key: str, default: Choice, choices: Collection[Choice]) -> Choice:
        if key not in self:
            return default
        word = plain(str(self.values[key]))
        for choice in choices:
            if plain(choice).replace("_", "") == word.replace("_", ""):
                return choice
        self.refuse(f"`{key}` can't be `{shorten(word, 60)}`. {suggest(word, choices)}")

    def texts(self, key: str) -> list[str]:
        """Return a list of texts. A single text stands for a list of one."""
        value = self.values.get(key, [])
        items = [value] if isinstance(value, str) else value
        if not isinstance(items, list) or not all(_is_word(item) for item in items):
            self.wrong(key, 'a list of texts, such as ["a", "b"]')
        return [str(item) for item in items]

    def words(self, key: str) -> list[str]:
        """Return a command line's words, from a list or from one text split as a shell would."""
        words = self.texts(key)
        if not isinstance(self.values.get(key), str):
            return words
        try:
            return system.split(words[0].replace("\u00a0", " "))  # as pasted from a web page
        except ValueError as error:
            self.refuse(f"`{key}` can't be split into words: {str(error).lower()}.")

    def table(self, key: str) -> dict[str, Any]:
        value = self.values.get(key, {})
        if not isinstance(value, dict):
            self.wrong(key, f"a table, written [{key}]")
        return value

    def section(self, key: str, keys: Collection[str]) -> "Section":
        return Section(self.table(key), f"{self.where}, [{key}]", keys)


def _is_word(value: object) -> bool:
    return type(value) in (str, int, float) and "\0" not in str(value)
