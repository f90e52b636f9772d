"""What the site last read from the results file. However many watch, the file is read once."""

import asyncio
import gzip
import hashlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import lru_cache, partial
from itertools import chain
from time import monotonic
from typing import Generic, NamedTuple, TypeVar

from arena.contest.contest import Contest
from arena.results.store.follower import Follower
from arena.results.store.reader import open_results
from arena.views.html.addresses import FINAL_GAMES
from arena.views.html.catalogue import Catalogue, catalogue_of, whole_sets
from arena.views.html.overview import Overview, overview_of
from arena.views.html.pages import PANEL_UNDER_WAY, Pages
from arena.views.rules import format_text
from arena.views.tables.table import as_json
from arena.web.markdown import from_markdown

Value = TypeVar("Value")

# A value serves this long at least, and this many times as long as it took to make. So reading
# takes a bounded share of a core, however large the file.
_FRESH_S = 0.5
_FRESH_PER_COST = 8
_CATALOGUES = 100

# One thread, since the pages share a `Follower`, and reading is to take no more than a core.
_READER = ThreadPoolExecutor(1, "reader")


async def read(work: Callable[[], Value]) -> Value:
    """Anything that opens a results file goes through here."""
    return await asyncio.wrap_future(_READER.submit(work))


class Latest(Generic[Value]):
    """It is out of date when its stamp has changed. The request that finds it so waits for the new
    one, and others get the old meanwhile."""

    def __init__(self) -> None:
        self._value: Value | None = None
        self._stamp: object = None
        self._fresh_until = 0.0
        self._making = asyncio.Lock()

    async def get(self, stamp: Callable[[], object], make: Callable[[], Value]) -> Value:
        if self._value is not None and (self._making.locked() or monotonic() < self._fresh_until):
            return self._value
        async with self._making:
            if self._value is None or monotonic() >= self._fresh_until:
                now = stamp()
                if self._value is None or self._stamp != now:
                    self._value, self._stamp = await read(partial(self._timed, make)), now
            return self._value

    def _timed(self, make: Callable[[], Value]) -> Value:
        began = monotonic()
        value = make()
        cost = monotonic() - began if self._value else 0  # the first reads the whole file
        self._fresh_until = monotonic() + max(_FRESH_S, _FRESH_PER_COST * cost)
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
    """For one phase, so that a finished final is never shown with unfinished standings."""

    def __init__(self, contest: Contest, pages: Pages) -> None:
        self.path, self.phase = contest.results, contest.phase
        is_final = self.path == contest.final
        self.pages = replace(pages, games_prefix=FINAL_GAMES * is_final)
        self.hides_games = contest.field.format == "panel" and self.phase != "finished"
        if self.hides_games:
            self.pages = replace(self.pages, left_out=PANEL_UNDER_WAY)
        self._contest = contest
        self._follower = Follower()
        self._front: Latest[Front] = Latest()
        self._catalogue_for = lru_cache(_CATALOGUES)(lambda _: Latest[Catalogue]())

    async def front(self) -> Front:
        def stamp() -> object:
            stat = self.path.stat()
            return stat.st_mtime_ns, stat.st_size, self._contest.status

        return await self._front.get(stamp, self.make_front)

    def make_front(self) -> Front:
        field = self._contest.field
        with open_results(self.path) as results:
            overview = overview_of(results, self._follower)
        page = self.pages.front(
            overview,
            contest=self._contest.status,
            how=format_text(field.format, field.sets * field.layout.teams, field.house),
            description=from_markdown(field.description),
        )
        data = as_json(overview.data(self.pages.reader))
        return Front(overview, Document.of(page), Document.of(data))

    async def catalogue(self, name: str, overview: Overview) -> Catalogue:
        """Of that entrant's games alone."""

        def make() -> Catalogue:
            with open_results(self.path) as results:
                own = results.only(self._follower.ids_of.get(name, ()))
                catalogue = catalogue_of(own, self.hides_games)
                if not self.hides_games:
                    catalogue.offer(chain.from_iterable(whole_sets(own)), results.retired)
            # The site keeps many of these, so each keeps only what its page needs.
            return replace(catalogue, sets=[], lines={name: sorted(catalogue.lines.get(name, ()))})

        stamp = overview.totals.games_of(name), overview.setup.entrants
        return await self._catalogue_for(name).get(lambda: stamp, make)
