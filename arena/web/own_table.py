"""The server for `arena play --browser`: one table, for this machine alone."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from arena.contest.uploads import Refusal
from arena.play.game import Invitation
from arena.views.faults import AUTHOR
from arena.views.html.pages import Pages
from arena.views.html.templating import STATIC
from arena.web.listening import listen, run_server, url_of
from arena.web.responses import as_http, refusal_answer
from arena.web.routes.play import PlayRoutes
from arena.web.security import Security
from arena.web.tables import Room

_LOOPBACK = "127.0.0.1"


def host_table(
    invitation: Invitation,
    out: Path | None,
    port: int,
    announce: Callable[[str], None],
    say: Callable[[str], None],
) -> None:
    """Serve one table on this machine, until Ctrl-C or SIGTERM. `announce` gets its URL."""
    pages = Pages("Spades", AUTHOR, home="play.html", has_tables=True)
    room = Room(pages, say)
    play = PlayRoutes(room, pages, lambda _: next(iter(room.tables), ""))

    async def page(_: Request) -> Response:
        return play.page(invitation.settings.rules)

    async def refuse(request: Request, error: Exception) -> Response:
        assert isinstance(error, HTTPException | Refusal)
        return refusal_answer(pages, request, as_http(error))

    async def keep_table() -> None:
        room.open(invitation, out)
        await room.keep()

    static = Mount("/static", StaticFiles(directory=STATIC))
    routes = [Route("/", page), Route("/play.html", page), *play.routes, static]
    app = Starlette(routes=routes, exception_handlers={HTTPException: refuse, Refusal: refuse})
    # Another name for this address would let a stranger's page read the table.
    secured = Security(app, partial(refusal_answer, pages))
    guarded = TrustedHostMiddleware(secured, [_LOOPBACK, "localhost"])
    with listen(_LOOPBACK, port, "--port") as listener:
        announce(url_of(listener))
        run_server(guarded, listener, [keep_table], say)
