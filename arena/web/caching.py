"""What the site last read from the results file. However many watch, the file is read once."""

import asyncio
import gzip
import hashlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from time import monotonic
from typing import Generic, NamedTuple, TypeVar

from arena.contest.contest import Status
from arena.views.html.catalogue import catalogue_of
from arena.views.html.overview import Overview, overview_of
from arena.views.html.pages import Pages
from arena.views.tables.table import as_json

Value = TypeVar("Value")

# A value serves this long at least, and this many times as long as it took to make. So reading
# takes a bounded share of a core, however large the file.
_FRESH_S = 0.5
_FRESH_PER_COST = 8

# One thread, since closing a file drops every lock that the process has on it, SQLite's included.
_READER = ThreadPoolExecutor(1, "reader")


async def read(work: Callable[[], Value]) -> Value:
    """Anything that opens a results file goes through here."""
    return await asyncio.wrap_future(_READER.submit(work))


class Latest(Generic[Value]):
    """The request that finds it out of date waits for the new one. Others get the old meanwhile."""

    def __init__(self, path: Path, make: Callable[[], Value]) -> None:
        self._path = path
        self._make = make
        self._value: Value | None = None
        self._stamp = (0, 0)
        self._fresh_until = 0.0
        self._making = asyncio.Lock()

    async def get(self) -> Value:
        if self._value is not None and (self._making.locked() or monotonic() < self._fresh_until):
            return self._value
        async with self._making:
            if self._value is None or monotonic() >= self._fresh_until:
                stat = self._path.stat()
                if self._value is None or self._stamp != (stat.st_mtime_ns, stat.st_size):
                    self._value = await read(self._timed)
                    self._stamp = (stat.st_mtime_ns, stat.st_size)
            return self._value

    def _timed(self) -> Value:
        began = monotonic()
        value = self._make()
        self._fresh_until = monotonic() + max(_FRESH_S, _FRESH_PER_COST * (monotonic() - began))
        return value


class Document(NamedTuple):
    plain: bytes
    gzipped: bytes
    etag: str

    @classmethod
    def of(cls, text: str) -> "Document":
        plain = text.encode()
        return cls(plain, gzip.compress(plain, 5), f'W/"{hashlib.sha256(plain).hexdigest()[:24]}"')


class Front(NamedTuple):
    overview: Overview
    page: Document
    json: Document


class Board:
    """For one `status`, so that a finished final is never shown with unfinished standings."""

    def __init__(self, path: Path, status: Status, pages: Pages) -> None:
        def make_front() -> Front:
            overview = overview_of(path)
            page = pages.front(overview, contest=status)
            data = as_json(overview.data(pages.reader))
            return Front(overview, Document.of(page), Document.of(data))

        self.path = path
        self.status = status
        self.front = Latest(path, make_front)
        self.catalogue = Latest(path, lambda: catalogue_of(path))
