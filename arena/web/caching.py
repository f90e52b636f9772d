"""A cache of what the site last read from the results file, shared by all who watch."""

import asyncio
import gzip
import hashlib
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import lru_cache, partial
from itertools import chain
from time import monotonic
from typing import Generic, NamedTuple, TypeVar

from arena.contest.contest import Contest
from arena.results.store.follower import Follower
from arena.results.store.reader import Results, open_results
from arena.views.html.addresses import FINAL_GAMES
from arena.views.html.catalogue import Catalogue, catalogue_of, whole_sets
from arena.views.html.overview import Overview, overview_of
from arena.views.html.pages import PANEL_UNDER_WAY, Pages
from arena.views.privacy import Reader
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
    """Run `work` on the reading thread. Anything that opens a results file goes through here."""
    return await asyncio.wrap_future(_READER.submit(work))


class Latest(Generic[Value]):
    """A cached value, which is out of date once its stamp has changed.

    The request that finds it out of date waits for the new value, and other requests get the old
    one meanwhile.
    """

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
    """The cached standings and pages for one phase, and one state of what a `visitor` may see.

    A new phase gets a new board, so that a finished final is never shown with unfinished standings.

    A reader who may not know of every entrant gets figures that come from their own games alone.
    From the house bots' totals they could work out the others' scores.
    """

    def __init__(self, contest: Contest, pages: Pages) -> None:
        self.path, self.phase, self.visitor = contest.results, contest.phase, contest.visitor
        self._pages = replace(pages, games_prefix=FINAL_GAMES if self.path == contest.final else "")
        self._contest = contest
        self._follower = Follower()
        self._front: Latest[Front] = Latest()
        self._own_fronts: dict[str | None, Latest[Front]] = defaultdict(Latest)
        self._catalogue_for = lru_cache(_CATALOGUES)(lambda *_: Latest[Catalogue]())

    def pages_for(self, reader: Reader) -> Pages:
        left_out = PANEL_UNDER_WAY if reader.games == "none" else self._pages.left_out
        return replace(self._pages, reader=reader, left_out=left_out)

    async def front(self, reader: Reader) -> Front:
        def stamp() -> object:
            stat = self.path.stat()
            return stat.st_mtime_ns, stat.st_size, self._contest.status

        whole = await self._front.get(stamp, self.make_front)
        if reader.only is None:
            return whole

        def own_stamp() -> object:
            setup, games = reader.setup(whole.overview.setup), whole.overview.totals.games_of
            status = self._contest.status_for(reader)
            return setup.entrants, setup.unranked, games(reader.own or ""), status

        def make_own() -> Front:
            with open_results(self.path) as results:
                overview = overview_of(self._games_of(results, reader.own), reader=reader)
            return self._front_of(overview, reader)

        return await self._own_fronts[reader.own].get(own_stamp, make_own)

    def make_front(self) -> Front:
        """Make the front page that is shared by all readers who may know of every entrant."""
        with open_results(self.path) as results:
            overview = overview_of(results, self._follower)
        return self._front_of(overview, replace(self.visitor, only=None))

    def _front_of(self, overview: Overview, reader: Reader) -> Front:
        field = self._contest.field
        page = self.pages_for(reader).front(
            overview,
            contest=self._contest.status_for(reader),
            is_private=self.visitor.only is not None,
            how=format_text(field.format, field.sets * field.layout.teams, field.house),
            description=from_markdown(field.description),
        )
        return Front(overview, Document.of(page), Document.of(as_json(overview.data(reader))))

    def _games_of(self, results: Results, *names: str | None) -> Results:
        """Return the games in which all of these entrants played."""
        pairings = (self._follower.ids_of.get(name or "", set()) for name in names)
        return results.only(set.intersection(*pairings))

    async def catalogue(self, name: str, overview: Overview, reader: Reader) -> Catalogue:
        """Return the catalogue of an entrant's games, as far as the reader may know of them."""
        players = (name,) if reader.only is None else (name, reader.own)

        def make() -> Catalogue:
            with open_results(self.path) as results:
                own = self._games_of(results, *players)
                catalogue = catalogue_of(own, reader)
                if reader.games != "none":
                    catalogue.offer(chain.from_iterable(whole_sets(own)), results.retired)
            # The site keeps many of these, so each keeps only what its page needs.
            return replace(catalogue, sets=[], lines={name: sorted(catalogue.lines.get(name, ()))})

        stamp = overview.totals.games_of(name), overview.setup.entrants
        return await self._catalogue_for(players, reader.games == "none").get(lambda: stamp, make)
