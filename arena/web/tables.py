"""The tables at which people play.

A game or a review runs in a process of its own, and a table keeps the latest news from it.
"""

import asyncio
import secrets
import shutil
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from time import monotonic
from typing import Any, Literal

import msgspec
from msgspec.structs import replace
from starlette.exceptions import HTTPException

from arena.executors.job_pipes import JobPipes, Share
from arena.play.game import Invitation
from arena.play.messages import News, Order, TableJob
from arena.text import count
from arena.views.html.pages import Pages

Stage = Literal["playing", "over", "reviewing", "closed"]

ALL_TAKEN = "All the tables are taken just now. Try again in a few minutes."
# Less than a proxy waits for an answer.
_POLL_S = 20
# A tenth of the usual share. With less, a table would stand still while an upload is checked.
_NICENESS = 10
# This many tables with no process are kept for their replays.
_MOST_KEPT = 100


@dataclass(frozen=True)
class Visiting:
    """A site's limits on its visitors, whose tables have the lowest priority on these `cores`."""

    tables: int
    idle_minutes: float
    cores: Sequence[int] = ()


class BrowserTable:
    """A person's table in a browser.

    Its state's `version` rises with each change. `problem` says why the table is closed, or why a
    review failed.
    """

    def __init__(self, job: TableJob, folder: Path, room: "Room") -> None:
        self.stage: Stage = "closed"
        self.replay = self.problem = ""
        self.used_at = monotonic()
        self.folder = folder
        self._job, self._room = job, room
        self._game: dict[str, Any] | None = None
        self._saved: int | None = None
        self._is_reviewed = False
        # A random start, so that a page that outlives its table never mistakes the next for it.
        self._version = secrets.randbelow(2**40)
        self._games = self._version
        self._changed = asyncio.Event()
        self._task: asyncio.Task[None] | None = None
        self._orders: JobPipes | None = None

    @property
    def is_busy(self) -> bool:
        return self.stage in ("playing", "reviewing")

    @property
    def _turn_number(self) -> int | None:
        turn = self._game["turn"] if self._game and self.stage == "playing" else None
        return turn and turn["number"]

    @property
    def waited_s(self) -> float:
        """The seconds spent waiting for the person to move. The bots have clocks of their own."""
        return monotonic() - self.used_at if self._turn_number else 0

    async def state(self, after: str = "") -> dict[str, Any]:
        """Return the table's state, after waiting a while for a version other than `after`."""
        if after == str(self._version):
            with suppress(TimeoutError):
                await asyncio.wait_for(self._changed.wait(), _POLL_S)
        return {
            "version": self._version,
            "stage": self.stage,
            "game": self._game and self._game | {"starts": [self._games, self._game["starts"]]},
            "is_reviewed": self._is_reviewed,
            "problem": self.problem,
        }

    async def obey(self, order: Order) -> None:
        # A visitor chooses again in the lobby, since the entrants may have changed.
        if order.do == "again" and not (self.is_busy or self._room.visiting):
            return self.start()
        if order.do == "review" and self.stage == "over" and not self._is_reviewed:
            return self.start(self._saved)
        if not (self._game and self._orders and order.turn == self._turn_number):
            raise HTTPException(409, "The table has moved on since then.")
        if order.do == "move" and order.move not in self._game["turn"]["legal"]:
            raise HTTPException(400, "That move is not allowed.")
        self._orders.write(msgspec.json.encode(order) + b"\n")

    def start(self, review: int | None = None) -> None:
        self._room.refuse_if_full()
        if not review:
            self._game, self._is_reviewed, self.replay = None, False, ""
            self._games += 1
        self.used_at = monotonic()
        self._become("reviewing" if review else "playing")
        self._task = asyncio.create_task(self._run(replace(self._job, review=review)))

    async def close(self, why: str = "") -> None:
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])
        self._become("closed", why)

    def _become(self, stage: Stage, problem: str = "") -> None:
        self.stage, self.problem, self._version = stage, problem, self._version + 1
        self._changed.set()
        self._changed = asyncio.Event()

    async def _run(self, job: TableJob) -> None:
        try:
            news = await self._follow(job)
        except OSError as error:
            news = News(trouble=f"Can't start a table: {error}.")
        if news.replay:
            self._saved, self.replay, self._is_reviewed = news.saved, news.replay, bool(job.review)
            self.used_at = monotonic()
            self._become("over")
        else:
            problem = self._room.trouble(news.trouble or "The table's process ended too soon.")
            self._become("over" if job.review else "closed", problem)

    async def _follow(self, job: TableJob) -> News:
        """Run a job in a process, follow its news, and return the last."""
        self._orders = pipes = await JobPipes.start("arena.play.table")
        try:
            if visiting := self._room.visiting:
                await pipes.hold_to(Share(visiting.cores, _NICENESS))
            pipes.send(job)
            while news := await pipes.hear(News):
                if news.warning:
                    self._room.warn(news.warning)
                elif news.game:
                    turn, self._game = self._turn_number, news.game
                    if self._turn_number != turn:
                        self.used_at = monotonic()
                    self._become(self.stage)
                else:
                    return news
            return News()
        finally:
            await pipes.close()


class Room:
    """A server's tables. With no `visiting` limits, the server is on someone's own machine."""

    def __init__(
        self, pages: Pages, warn: Callable[[str], None], visiting: Visiting | None = None
    ) -> None:
        self.tables: dict[str, BrowserTable] = {}
        self.warn = warn
        self.visiting = visiting
        self._pages = pages

    def open(self, invitation: Invitation, out: Path | None = None) -> str:
        """Start a game, and return its table's secret name. Raises a 503 if the room is full."""
        self.refuse_if_full()
        folder, name = Path(tempfile.mkdtemp(prefix="arena-table-")), secrets.token_urlsafe(24)
        job = TableJob(invitation, out or folder / "games.db", self._pages, not self.visiting)
        self.tables[name] = BrowserTable(job, folder, self)
        self.tables[name].start()
        return name

    @property
    def is_full(self) -> bool:
        busy = sum(table.is_busy for table in self.tables.values())
        return self.visiting is not None and busy >= self.visiting.tables

    def refuse_if_full(self) -> None:
        if self.is_full:
            raise HTTPException(503, ALL_TAKEN, {"Retry-After": "60"})

    def trouble(self, detail: str) -> str:
        """Report a table's failure, and return what the person is told.

        A site's visitor gets no detail, since a bot's errors may quote its source.
        """
        self.warn(f"A table failed: {detail}")
        return (
            "That could not be started, and the organiser has been told."
            if self.visiting
            else detail
        )

    async def remove(self, name: str) -> None:
        if table := self.tables.pop(name, None):
            await table.close()
            shutil.rmtree(table.folder, ignore_errors=True)

    async def keep(self) -> None:
        """Clear idle tables away until cancelled, and then close every table."""
        try:
            while True:
                await asyncio.sleep(1)
                if self.visiting:
                    await self._clear_away(self.visiting.idle_minutes)
        finally:
            await asyncio.gather(*map(self.remove, list(self.tables)))

    async def _clear_away(self, minutes: float) -> None:
        for table in list(self.tables.values()):
            if table.waited_s > 60 * minutes:
                wait = count(round(minutes), "minute") if minutes >= 1 else "a while"
                await table.close(f"This table was given up, after {wait} with no move.")
        idle = [name for name, table in self.tables.items() if not table.is_busy]
        for name in sorted(idle, key=lambda name: -self.tables[name].used_at)[_MOST_KEPT:]:
            await self.remove(name)
