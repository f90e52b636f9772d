"""Text from a file, in the encoding that it was saved in and with any line ends."""

import io
import re
from collections.abc import Collection, Iterator
from pathlib import Path

from arena.errors import InputError

UNICODE = (
    "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be",
)  # fmt: skip
# Windows-1252 is the only single-byte code page here. A few names are too little text to tell such
# code pages apart: given all of them, chardet misread a quarter of short Western rosters.
_ENCODINGS = (*UNICODE, "ascii", "cp1252", "cp932", "cp949", "gb18030", "big5hkscs")
_UNDECODED = re.compile("[\udc80-\udcff]")


def encoding_of(data: bytes, among: Collection[str] = _ENCODINGS) -> str:
    """Return Python's name for the encoding of `data`. It is UTF-8 if none fits."""
    import chardet  # it is slow to load, and most processes read no one's file

    found = chardet.detect(
        data,
        max_bytes=len(data) + 1,  # the first accent may come last
        include_encodings=among,
        no_match_encoding=None,
        compat_names=False,
    )
    return found["encoding"] or "utf-8"


def decode(data: bytes) -> str:
    """Return the text, without its byte-order mark. A byte that is not text becomes U+FFFD."""
    return data.decode(encoding_of(data), "replace")


def read_text(path: Path, limit: int, *, called: str | None = None) -> str:
    """Return a file's text, with "\\n" for every line end.

    Raises InputError if it can't be read or is over `limit` bytes. The message names the file as
    `called`, or else by its path."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"Can't read {called or path}: {error.strerror}.") from None
    if len(data) > limit:
        raise InputError(f"{called or path} is over the limit of {limit / 1e6:g} MB.")
    return re.sub("\r\n?", "\n", decode(data))


def read_lines(path: Path, limit: int) -> Iterator[tuple[int, str]]:
    """Yield each line that is not blank, with its number, and hold only one in memory.

    The file must be Unicode, as JSON is, since only its start is there to tell the encoding by.
    Raises InputError if it is not, if it can't be read, or if a line is over `limit` characters."""
    try:
        with (
            path.open("rb") as raw,
            io.TextIOWrapper(raw, encoding_of(raw.peek(), UNICODE), "surrogateescape") as file,
        ):
            for number, line in enumerate(iter(lambda: file.readline(limit + 1), ""), 1):
                where = f"{path}, line {number}"
                if len(line) > limit:
                    raise InputError(f"{where}: over the limit of {limit / 1e6:g} MB.")
                if not line.isascii() and _UNDECODED.search(line):
                    raise InputError(f"{where}: this is not UTF-8 text. Save the file as UTF-8.")
                # Files joined with `cat` keep each one's byte-order mark.
                if line := line.lstrip("\ufeff").strip().removesuffix("\x1a"):
                    yield number, line
    except UnicodeError:
        raise InputError(f"{path} is not readable text. Save it as UTF-8.") from None
    except OSError as error:
        raise InputError(f"Can't read {path}: {error.strerror}.") from None
