"""A contestant's own feedback: the page that `arena contest feedback` writes, kept up to date."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from arena.contest.contest import Contest
from arena.contest.organiser.marks import own_line
from arena.course.feedback import feedback_page
from arena.course.feedback_folder import nameable_in
from arena.course.lines import Class
from arena.course.marks import marks_of
from arena.results.store.reader import open_results
from arena.views.html.addresses import FINAL_GAMES
from arena.views.html.pages import Pages
from arena.views.privacy import Reader
from arena.web.caching import Latest
from arena.web.sign_in import SignIn


class FeedbackRoutes:
    def __init__(self, contest: Contest, pages: Pages, sign_in: SignIn) -> None:
        self._contest, self._pages, self._sign_in = contest, pages, sign_in
        self._latest: dict[tuple[str, Reader], Latest[str]] = defaultdict(Latest)
        self.routes = [Route("/feedback.html", self._page)]

    async def _page(self, request: Request) -> Response:
        contest = self._contest
        contest.refresh()
        reader = self._sign_in.reader(request)
        name = (reader.sees_all and request.query_params.get("name")) or reader.own
        if not name:
            return RedirectResponse("bot.html", 303)
        if name not in contest.contents.members:
            raise HTTPException(404, "There is no contestant of that name.")
        final = contest.contents.facts.final
        # One with an extension is still practising while the others play the final.
        path = contest.final if final and final.finalist(name) else contest.practice

        def stamp() -> object:
            return path, path.stat().st_mtime_ns, contest.contents.changes

        page = await self._latest[name, reader].get(stamp, lambda: self._make(name, reader, path))
        return HTMLResponse(page)

    def _make(self, name: str, reader: Reader, path: Path) -> str:
        contest = self._contest
        tournament, is_final = contest.tournament, path == contest.final
        line = own_line(tournament, contest.ledger, name)
        pages = replace(self._pages, reader=reader, games_prefix=FINAL_GAMES * is_final)
        with open_results(path) as results:
            own = results.of_entrant(name)
            marks = marks_of(Class(tournament, path, [line]), own)
            games = None if is_final and reader.games == "none" else own
            return feedback_page(pages, marks, marks.rows[0], games, nameable_in(tournament))
