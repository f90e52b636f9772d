"""The routes for standings, entrants and replays, each as far as its reader may see."""

from dataclasses import replace

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from arena.contest.contest import Contest
from arena.errors import InputError
from arena.results.store.reader import open_results
from arena.results.store.setup import Rating
from arena.views.html.addresses import FINAL_GAMES, slug
from arena.views.html.game_list import Choice
from arena.views.html.pages import PANEL_UNDER_WAY, Pages
from arena.views.privacy import Reader
from arena.web.caching import Board, Document, read
from arena.web.responses import document_answer, json_answer, number_in
from arena.web.sign_in import SignIn


class StandingsRoutes:
    def __init__(self, contest: Contest, pages: Pages, sign_in: SignIn) -> None:
        self._reader = sign_in.reader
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
        contest, latest = self._contest, self._latest
        if (contest.phase, contest.visitor) != (latest.phase, latest.visitor):
            self._latest = Board(self._contest, self._pages)
        return self._latest

    async def _front(self, request: Request) -> Response:
        board, reader = self._board(), self._reader(request)
        return _send(request, board, (await board.front(reader)).page, "text/html")

    async def _standings(self, request: Request) -> Response:
        board, reader = self._board(), self._reader(request)
        return _send(request, board, (await board.front(reader)).json, "application/json")

    async def _history(self, request: Request) -> Response:
        if (name := request.query_params.get("name")) is None:
            raise HTTPException(400, "Say whose, as in api/history?name=ada.")

        def history() -> list[Rating]:
            with open_results(self._contest.results) as results:
                return results.history(name)

        is_known = self._reader(request).knows_of(name)
        return json_answer({"history": await read(history) if is_known else []})

    async def _status(self, request: Request) -> Response:
        self._contest.refresh()
        return json_answer(self._contest.status_for(self._reader(request)))

    async def _entrant(self, request: Request) -> Response:
        board, reader = self._board(), self._reader(request)
        pages, overview = board.pages_for(reader), (await board.front(reader)).overview
        wanted, _, page = request.path_params["entrant"].partition("~")
        names = [*overview.names, *filter(reader.knows_of, self._contest.field.lineups)]
        name = next((name for name in names if slug(name) == wanted), None)
        if name is None:
            raise _not_found("No entrant of that name is playing", reader)
        catalogue = await board.catalogue(name, overview, reader)
        number = number_in(page or "1")
        choice = Choice(*(request.query_params.get(key, "") for key in Choice._fields))

        def render() -> str:
            with open_results(board.path) as results:
                return pages.entrant(results, overview, catalogue, name, number, choice)

        return HTMLResponse(await read(render))

    async def _game(self, request: Request) -> Response:
        contest, board, reader = self._contest, self._board(), self._reader(request)
        prefix = FINAL_GAMES if request.path_params["id"].startswith(FINAL_GAMES) else ""
        game_id = number_in(request.path_params["id"].removeprefix(prefix))
        has_final = board.path == contest.final
        if prefix and not has_final:
            raise HTTPException(404, "The final has not begun.")
        if reader.games == "none" and prefix:
            raise HTTPException(404, PANEL_UNDER_WAY)
        pages = replace(board.pages_for(reader), games_prefix=prefix)
        stage = ""
        if has_final:
            stage = "in the final" if prefix else "before the final"
        absent = _not_found(f"There is no game {game_id} to show", reader)

        def render() -> str:
            with open_results(contest.final if prefix else contest.practice) as results:
                try:
                    record = results.record(game_id)
                except InputError:
                    raise absent from None
                if not reader.knows_all_in(record.key):
                    raise absent
                is_whole = len(results.same_deals(record.key)) == len(record.key.teams)
                if not (is_whole or reader.games == "all"):
                    raise HTTPException(
                        404, f"Game {game_id} is hidden until its deals have been played each way."
                    )
                return pages.game(results, record, stage)

        return HTMLResponse(await read(render))


def _not_found(sentence: str, reader: Reader) -> HTTPException:
    """Return a 404 that has the same words for what is private as for what does not exist."""
    if reader.only is not None:
        sentence += ", or it is private. A contestant who signs in sees their own results"
    return HTTPException(404, f"{sentence}.")


def _send(request: Request, board: Board, document: Document, media_type: str) -> Response:
    return document_answer(request, document, media_type, is_for_all=board.visitor.only is None)
