"""Text from a file: UTF-8, UTF-16 or UTF-32, with any line ends, in bounded memory."""

import codecs
import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from arena.errors import InputError

_UNDECODED = re.compile("[\udc80-\udcff]+")
# UTF-32 first, since its little-endian mark starts with that of UTF-16.
_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
]


def encoding_of(head: bytes) -> str:
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    # Our files open with an ASCII character, so a zero byte beside it gives UTF-16 away.
    return {0: "utf-16-be", 1: "utf-16-le"}.get(head[:2].find(0), "utf-8")


@contextmanager
def _open(path: Path) -> Iterator[io.TextIOWrapper]:
    try:
        with path.open("rb") as raw:
            encoding = encoding_of(raw.peek(4))
            with io.TextIOWrapper(raw, encoding, errors="surrogateescape") as text:
                yield text
    except UnicodeError:
        raise InputError(f"{path} is not readable text. Save it as UTF-8.") from None
    except OSError as error:
        raise InputError(f"Can't read {path}: {error.strerror}.") from None


def not_utf8(path: Path, line: int | str) -> InputError:
    """Any byte is valid in the old code pages, so a guess could silently change a name."""
    return InputError(f"{path}, line {line}: this is not UTF-8 text. Save the file as UTF-8.")


def read_text(path: Path, limit: int, stand_in: Callable[[int], str] = lambda _: "\ufffd") -> str:
    """A byte of an old code page may be in a comment, where it does no harm. So it is not refused
    here, but becomes the `stand_in` for its line's number."""
    with _open(path) as file:
        text = file.read(limit + 1)
    if len(text) > limit:
        raise InputError(f"{path} is over the limit of {limit / 1e6:g} MB.")
    lines = enumerate(text.split("\n"), 1)
    return "\n".join(_UNDECODED.sub(stand_in(number), line) for number, line in lines)


def read_lines(path: Path, limit: int) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, with its number."""
    with _open(path) as file:
        for number, line in enumerate(iter(lambda: file.readline(limit + 1), ""), 1):
            if len(line) > limit:
                raise InputError(f"{path}, line {number}: over the limit of {limit / 1e6:g} MB.")
            if not line.isascii() and _UNDECODED.search(line):
                raise not_utf8(path, number)
            # Files joined with `cat` keep each one's byte-order mark.
            if line := line.lstrip("\ufeff").strip().removesuffix("\x1a"):
                yield number, line
