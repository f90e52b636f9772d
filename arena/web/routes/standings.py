"""The routes for anyone: standings, entrants and replays."""

import re
from dataclasses import replace

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from arena.contest.contest import Contest
from arena.errors import InputError
from arena.results.store.reader import open_results
from arena.views.faults import Reader
from arena.views.html.addresses import slug
from arena.views.html.pages import Pages, games_pages
from arena.web.caching import Board, Document, read
from arena.web.responses import json_answer, number_in
from arena.web.sign_in import signed_in


class StandingsRoutes:
    def __init__(self, contest: Contest, pages: Pages) -> None:
        self._contest = contest
        self._pages = pages
        self._latest = Board(contest.results, contest.status, pages)
        self.routes = [
            Route("/", self._front),
            Route("/index.html", self._front),
            Route("/api/standings", self._standings),
            Route("/api/contest", self._status),
            Route("/entrants/{entrant}.html", self._entrant),
            Route("/games/{id}.html", self._game),
        ]

    def _board(self) -> Board:
        if (status := self._contest.status) != self._latest.status:
            self._latest = Board(self._contest.results, status, self._pages)
        return self._latest

    def _pages_for(self, request: Request) -> Pages:
        own = signed_in(self._contest.ledger, request)
        return replace(self._pages, reader=Reader(own))

    async def _front(self, request: Request) -> Response:
        return _send(request, (await self._board().front.get()).page, "text/html")

    async def _standings(self, request: Request) -> Response:
        return _send(request, (await self._board().front.get()).json, "application/json")

    async def _status(self, request: Request) -> Response:
        return json_answer(self._contest.status)

    async def _entrant(self, request: Request) -> Response:
        board, pages = self._board(), self._pages_for(request)
        overview = (await board.front.get()).overview
        wanted, _, page = request.path_params["entrant"].partition("~")
        name = next((name for name in overview.names if slug(name) == wanted), None)
        if name is None:
            raise HTTPException(404, "No entrant of that name has begun to play.")
        catalogue = await board.catalogue.get()
        number = min(number_in(page or "1"), games_pages(catalogue, name)[-1])

        def render() -> str:
            with open_results(board.path) as results:
                return pages.entrant(results, overview, catalogue, name, number)

        return HTMLResponse(await read(render))

    async def _game(self, request: Request) -> Response:
        path, pages = self._contest.results, self._pages_for(request)
        game_id = number_in(request.path_params["id"])

        def render() -> str:
            with open_results(path) as results:
                try:
                    record = results.record(game_id)
                except InputError:
                    raise HTTPException(404, f"There is no game {game_id} to show.") from None
                if len(results.same_deals(record.key)) < len(record.key.teams):
                    raise HTTPException(
                        404, f"Game {game_id} is hidden until its deals have been played each way."
                    )
                return pages.game(results, record)

        return HTMLResponse(await read(render))


def _send(request: Request, document: Document, media_type: str) -> Response:
    headers = {"etag": document.etag, "vary": "Accept-Encoding"}
    if request.headers.get("if-none-match") == document.etag:
        return Response(None, 304, headers)
    if re.search(r"\bgzip\b(?!;)", request.headers.get("accept-encoding", "")):
        return Response(document.gzipped, 200, headers | {"content-encoding": "gzip"}, media_type)
    return Response(document.plain, 200, headers, media_type)
