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
from arena.results.store.setup import Rating
from arena.views.faults import Reader
from arena.views.html.addresses import FINAL_GAMES, slug
from arena.views.html.game_list import Choice
from arena.views.html.pages import PANEL_UNDER_WAY, Pages
from arena.web.caching import Board, Document, read
from arena.web.responses import json_answer, number_in
from arena.web.sign_in import is_organiser, signed_in


class StandingsRoutes:
    def __init__(self, contest: Contest, pages: Pages) -> None:
        self._contest = contest
        self._pages = pages
        self._latest = Board(contest, pages)
        self.routes = [
            Route("/", self._front),
            Route("/index.html", self._front),
            Route("/api/standings", self._standings),
            Route("/api/history", self._history),
            Route("/api/contest", self._status),
            Route("/entrants/{entrant}.html", self._entrant),
            Route("/games/{id}.html", self._game),
        ]

    def _board(self) -> Board:
        if self._contest.phase != self._latest.phase:
            self._latest = Board(self._contest, self._pages)
        return self._latest

    def _reader(self, request: Request) -> Reader:
        ledger = self._contest.ledger
        return Reader(signed_in(ledger, request), is_organiser(ledger, request))

    async def _front(self, request: Request) -> Response:
        return _send(request, (await self._board().front()).page, "text/html")

    async def _standings(self, request: Request) -> Response:
        return _send(request, (await self._board().front()).json, "application/json")

    async def _history(self, request: Request) -> Response:
        if (name := request.query_params.get("name")) is None:
            raise HTTPException(400, "Say whose, as in api/history?name=ada.")

        def history() -> list[Rating]:
            with open_results(self._contest.results) as results:
                return results.history(name)

        return json_answer({"history": await read(history)})

    async def _status(self, request: Request) -> Response:
        self._contest.refresh()
        return json_answer(self._contest.status)

    async def _entrant(self, request: Request) -> Response:
        board = self._board()
        pages = replace(board.pages, reader=self._reader(request))
        overview = (await board.front()).overview
        wanted, _, page = request.path_params["entrant"].partition("~")
        names = [*overview.names, *self._contest.field.lineups]
        name = next((name for name in names if slug(name) == wanted), None)
        if name is None:
            raise HTTPException(404, "No entrant of that name is playing.")
        catalogue = await board.catalogue(name, overview)
        number = number_in(page or "1")
        choice = Choice(*(request.query_params.get(key, "") for key in Choice._fields))

        def render() -> str:
            with open_results(board.path) as results:
                return pages.entrant(results, overview, catalogue, name, number, choice)

        return HTMLResponse(await read(render))

    async def _game(self, request: Request) -> Response:
        contest, board, reader = self._contest, self._board(), self._reader(request)
        prefix = FINAL_GAMES * request.path_params["id"].startswith(FINAL_GAMES)
        game_id = number_in(request.path_params["id"].removeprefix(prefix))
        has_final = board.path == contest.final
        if prefix and not has_final:
            raise HTTPException(404, "The final has not begun.")
        if board.hides_games and not reader.sees_all:
            raise HTTPException(404, PANEL_UNDER_WAY)
        pages = replace(board.pages, reader=reader, games_prefix=prefix)
        stage = "in the final" if prefix else "before the final" * has_final

        def render() -> str:
            with open_results(contest.final if prefix else contest.practice) as results:
                try:
                    record = results.record(game_id)
                except InputError:
                    raise HTTPException(404, f"There is no game {game_id} to show.") from None
                if len(results.same_deals(record.key)) < len(record.key.teams):
                    raise HTTPException(
                        404, f"Game {game_id} is hidden until its deals have been played each way."
                    )
                return pages.game(results, record, stage)

        return HTMLResponse(await read(render))


def _send(request: Request, document: Document, media_type: str) -> Response:
    headers = {"etag": document.etag, "vary": "Accept-Encoding"}
    if request.headers.get("if-none-match") == document.etag:
        return Response(None, 304, headers)
    if re.search(r"\bgzip\b(?!;)", request.headers.get("accept-encoding", "")):
        return Response(document.gzipped, 200, headers | {"content-encoding": "gzip"}, media_type)
    return Response(document.plain, 200, headers, media_type)
