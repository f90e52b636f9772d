"""The site's routes, put together."""

from collections.abc import Callable
from functools import lru_cache, partial

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from arena.contest.contest import Contest
from arena.contest.running.turns import Turns
from arena.contest.uploads import Intake, Refusal
from arena.contest.workbench.practices import Practices
from arena.errors import HostError, InputError
from arena.views.html.pages import Pages
from arena.views.html.templating import STATIC, WORKBENCH
from arena.web.responses import as_http, refusal_answer
from arena.web.routes.downloads import download_routes
from arena.web.routes.feedback import FeedbackRoutes
from arena.web.routes.health import HealthRoutes
from arena.web.routes.organiser import OrganiserRoutes
from arena.web.routes.practice import PracticeRoutes
from arena.web.routes.standings import StandingsRoutes
from arena.web.routes.uploads import UploadRoutes
from arena.web.routes.visitors import VisitorRoutes
from arena.web.routes.workbench import WorkbenchRoutes
from arena.web.security import Security
from arena.web.sign_in import SignIn
from arena.web.tables import Room, Visiting

_LEFT_OUT = "A game is listed soon after its deals have been played each way."


def make_app(
    contest: Contest, turns: Turns, say: Callable[[str], None], visiting: Visiting | None = None
) -> tuple[ASGIApp, Room]:
    name, sign_in = contest.tournament.name, SignIn(contest)
    pages = Pages(name, contest.visitor, live=True, left_out=_LEFT_OUT, has_tables=bool(visiting))
    say_once = lru_cache(maxsize=1000)(say)
    room = Room(pages, say_once, visiting)
    health, intake = HealthRoutes(contest), Intake(contest)
    practices = Practices(contest, turns)

    def in_trouble(error: Exception) -> HTTPException:
        say_once(f"A request failed: {error}")  # that is for the organiser alone
        return HTTPException(503, "The site is in trouble. Try again, or tell the organiser.")

    async def refuse(request: Request, error: Exception) -> Response:
        if not isinstance(error, HTTPException | Refusal):
            error = in_trouble(error)
        return refusal_answer(pages, request, as_http(error))

    app = Starlette(
        routes=[
            *StandingsRoutes(contest, pages, sign_in).routes,
            *UploadRoutes(contest, pages, sign_in, intake, in_trouble).routes,
            *PracticeRoutes(contest, pages, sign_in, intake, practices).routes,
            *WorkbenchRoutes(contest, pages, sign_in, intake, practices).routes,
            *FeedbackRoutes(contest, pages, sign_in).routes,
            *OrganiserRoutes(contest, pages, sign_in, health).routes,
            *(VisitorRoutes(contest, pages, sign_in, room).routes if visiting else ()),
            *health.routes,
            *download_routes(contest.tournament, pages),
            Mount("/static/workbench", StaticFiles(directory=WORKBENCH)),
            Mount("/static", StaticFiles(directory=STATIC)),
        ],
        exception_handlers=dict.fromkeys(
            (HTTPException, Refusal, HostError, InputError, OSError), refuse
        ),
    )
    app.router.redirect_slashes = False  # a redirect would name the address behind the proxy
    return Security(app, partial(refusal_answer, pages)), room
