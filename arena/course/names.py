"""Comparing people's names, which every system spells in its own way."""

import re
import unicodedata
from difflib import SequenceMatcher
from functools import lru_cache

from anyascii import anyascii

_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "å": "aa", "ø": "oe"})
_LEAST_LIKENESS = 0.8
# Each hand-in that is nobody's is compared with every student.
_REMEMBERED = 10_000


@lru_cache(maxsize=_REMEMBERED)
def words_of(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFC", name).casefold())


def squashed(text: str) -> str:
    """Return only the text's letters and digits, in lower case."""
    return "".join(words_of(text))


@lru_cache(maxsize=_REMEMBERED)
def orders_of(name: str) -> set[str]:
    """Return the name squashed, starting from each of its words. Canvas writes `ruizana`."""
    words = words_of(name)
    return {"".join(words[start:] + words[:start]) for start in range(len(words))}


@lru_cache(maxsize=_REMEMBERED)
def spellings_of(name: str) -> frozenset[str]:
    """Return `orders_of` the name, also with its accented letters made plain, spelt out or lost."""
    return frozenset(
        spelling for order in orders_of(name) for spelling in (order, *unaccented(order))
    )


@lru_cache(maxsize=_REMEMBERED)
def unaccented(word: str) -> set[str]:
    dropped = word.encode("ascii", "ignore").decode()
    spellings = {anyascii(word), anyascii(word.translate(_UMLAUTS)), dropped}
    return {squashed(spelling) for spelling in spellings} - {""}


def is_same(one: str, other: str) -> bool:
    """Return whether two spellings are of one name. Either may lack the other's accents."""
    return bool(orders_of(one) & spellings_of(other) or orders_of(other) & spellings_of(one))


def is_short_for(one: str, other: str) -> bool:
    """Return whether the names are the same, or either has only some of the other's words."""
    ones, others = _plain_words(one), _plain_words(other)
    return is_same(one, other) or bool(ones and others and (ones <= others or others <= ones))


@lru_cache(maxsize=_REMEMBERED)
def _plain_words(name: str) -> set[str]:
    return {squashed(anyascii(word)) for word in words_of(name)}


def is_garbled(one: str, other: str) -> bool:
    """Return whether two names differ only in letters that a wrong code page would spoil."""
    kept = [squashed(name.encode("ascii", "ignore").decode()) for name in (one, other)]
    return len(kept[0]) > 2 and kept[0] == kept[1]


def has_a_word_of(text: str, name: str) -> bool:
    """Return whether the text has a word of the name.

    If the text is squashed into one word, it must start or end with the name's word.
    """
    words = {spelling for word in words_of(name) for spelling in unaccented(word)}
    parts = words_of(text)
    if len(parts) != 1:
        return any(words & unaccented(part) for part in parts)
    long_words = tuple(word for word in words if len(word) > 2)
    return any(
        spelling.startswith(long_words) or spelling.endswith(long_words)
        for spelling in unaccented(parts[0])
    )


def resembles(text: str, name: str) -> bool:
    """Return whether the text might be this name. That is never enough to give a mark on."""
    if is_short_for(text, name):
        return True
    return any(
        spelling in plain_text or _is_near(plain_text, spelling)
        for plain_text in unaccented(squashed(text))
        for spelling in spellings_of(name)
        if len(spelling) > 3
    )


def _is_near(one: str, other: str) -> bool:
    # Letters that the other lacks can't match. Counting those spares most of the slow comparisons.
    unshared = sum(c not in other for c in one) + sum(c not in one for c in other)
    if unshared > (1 - _LEAST_LIKENESS) * (len(one) + len(other)):
        return False
    return SequenceMatcher(None, one, other).ratio() >= _LEAST_LIKENESS
