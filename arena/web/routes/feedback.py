"""A contestant's own feedback: the page that `arena contest feedback` writes, kept up to date."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from arena.contest.contest import Contest
from arena.contest.final import has_newer_upload
from arena.contest.organiser.marks import own_line
from arena.course.feedback import feedback_page
from arena.course.feedback_folder import nameable_in
from arena.course.lines import Class, Line
from arena.course.marks import marks_of
from arena.results.store.reader import open_results
from arena.views.html.addresses import FINAL_GAMES
from arena.views.html.pages import Pages
from arena.views.privacy import Reader
from arena.web.caching import Latest, read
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
            return HTMLResponse(self._pages.render("sign_in.html", to=""))
        if name not in contest.contents.members:
            raise HTTPException(404, "There is no contestant of that name.")
        final = contest.contents.facts.final
        # A contestant with an extension is still practising while the others play the final.
        is_practising = not (final and final.finalist(name)) or has_newer_upload(
            contest.ledger, contest.contents, name
        )
        path = contest.practice if is_practising else contest.final

        def state() -> tuple[Line, Path, int]:
            with open_results(path) as results:
                change = results.last_change(name)
            return own_line(contest.tournament, contest.ledger, name), path, change

        # A class may be watching, so a page is made again only when its own games have changed.
        now = await read(state)
        latest = self._latest[name, reader]
        return HTMLResponse(await latest.get(lambda: now, lambda: self._make(now[0], reader, path)))

    def _make(self, line: Line, reader: Reader, path: Path) -> str:
        tournament, is_final = self._contest.tournament, path == self._contest.final
        pages = replace(self._pages, reader=reader, games_prefix=FINAL_GAMES if is_final else "")
        with open_results(path) as results:
            own = results.of_entrant(line.entrant)
            marks = marks_of(Class(tournament, path, [line]), own)
            games = None if is_final and reader.games == "none" else own
            return feedback_page(pages, marks, marks.rows[0], games, nameable_in(tournament))
