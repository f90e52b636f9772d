"""The routes of a person's table, on their own machine or on a site."""

from collections.abc import Callable

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from arena.play.messages import Order
from arena.spades.rules import Rules
from arena.views.html.pages import Pages
from arena.web.bodies import FORM_BYTES, body_of
from arena.web.responses import json_answer
from arena.web.tables import BrowserTable, Room


class PlayRoutes:
    """The routes of a table. `whose` gives the name of the table that a request is for."""

    def __init__(self, room: Room, pages: Pages, whose: Callable[[Request], str]) -> None:
        self._room, self._pages, self._whose = room, pages, whose
        self.routes = [
            Route("/api/table", self._state),
            Route("/api/table", self._order, methods=["POST"]),
            Route("/play/replay.html", self._replay),
        ]

    def page(self, rules: Rules) -> Response:
        return HTMLResponse(
            self._pages.render("play.html", rules=rules, visiting=self._room.visiting)
        )

    def _table(self, request: Request) -> BrowserTable:
        if table := self._room.tables.get(self._whose(request)):
            return table
        raise HTTPException(404, "You have no table here, or it has been cleared away.")

    async def _state(self, request: Request) -> Response:
        return json_answer(await self._table(request).state(request.query_params.get("after", "")))

    async def _order(self, request: Request) -> Response:
        table = self._table(request)
        body = b"".join([chunk async for chunk in body_of(request, FORM_BYTES)])
        try:
            order = msgspec.json.decode(body, type=Order)
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            raise HTTPException(400, "That is not an order that a table takes.") from None
        await table.obey(order)
        return json_answer({})

    async def _replay(self, request: Request) -> Response:
        if not (page := self._table(request).replay):
            raise HTTPException(404, "The replay shows every hand, so it waits for the game's end.")
        return HTMLResponse(page)
