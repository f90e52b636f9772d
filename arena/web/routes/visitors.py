"""The routes by which a site's visitor chooses bots, and gets a table."""

from msgspec.structs import replace
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from arena.contest.contest import Contest
from arena.play.game import Invitation
from arena.play.seats import seat_bots
from arena.views.html.pages import Pages
from arena.web.bodies import fields_of
from arena.web.routes.play import PlayRoutes
from arena.web.sign_in import Cookie, SignIn
from arena.web.tables import ALL_TAKEN, BrowserTable, Room

# These bots come last on a core that they share, so they may well be late.
_PATIENCE_MS = 60_000
_UNDER_WAY = {
    "playing": "You have a game under way. Finish it or give it up, and then sit down again.",
    "reviewing": "Your last game is being reviewed. Sit down again when that is done.",
}


class VisitorRoutes:
    def __init__(self, contest: Contest, pages: Pages, sign_in: SignIn, room: Room) -> None:
        self._sign_in, self._cookie = sign_in, Cookie(contest.ledger, "table")
        self._contest, self._pages, self._room = contest, pages, room
        self._play = PlayRoutes(room, pages, self._cookie.of)
        self.routes = [
            Route("/play.html", self._page),
            Route("/play.html", self._sit_down, methods=["POST"]),
            *self._play.routes,
        ]

    async def _page(self, request: Request) -> Response:
        """Show the visitor's table, or else the lobby.

        A link that names an opponent leads to a new game, unless one is under way.
        """
        against, table = request.query_params.get("against"), self._table(request)
        if table and (table.is_busy or against is None):
            return self._play.page(self._contest.tournament.rules)
        return self._lobby(request, against or "")

    def _table(self, request: Request) -> BrowserTable | None:
        return self._room.tables.get(self._cookie.of(request))

    def _names(self, request: Request) -> list[str]:
        """Return the bots that this visitor may play with."""
        names = (entry.name for entry in self._contest.field.entries)
        return sorted(filter(self._sign_in.reader(request).knows_of, names), key=str.casefold)

    def _lobby(
        self, request: Request, against: str, problem: str = "", status: int = 200
    ) -> Response:
        field = self._contest.field
        page = self._pages.render(
            "lobby.html",
            names=self._names(request),
            against=against,
            table=self._table(request),
            rules=field.rules,
            visiting=self._room.visiting,
            problem=problem or (ALL_TAKEN if self._room.is_full else ""),
        )
        return HTMLResponse(page, status)

    async def _sit_down(self, request: Request) -> Response:
        """Start a game. The visitor's last table goes only once they have the next."""
        fields = await fields_of(request)
        against = fields.get("against", "")
        try:
            if (table := self._table(request)) and table.is_busy:
                raise HTTPException(409, _UNDER_WAY[table.stage])
            name = self._room.open(self._invite(request, against, fields.get("partner") or against))
        except HTTPException as refusal:
            return self._lobby(request, against, refusal.detail, refusal.status_code)
        await self._room.remove(self._cookie.of(request))
        return self._cookie.keep(request, RedirectResponse("play.html", 303), name)

    def _invite(self, request: Request, against: str, partner: str) -> Invitation:
        """Return the invitation for a visitor's game. Raises a 400 if a bot is not playing.

        Its settings have no seed, so each table makes a new one.
        """
        field = self._contest.field
        if not {against, partner} <= set(self._names(request)):
            raise HTTPException(400, "That bot is not playing now. Choose another.")
        seated = seat_bots([against], partner if field.layout.team_size > 1 else None, field.layout)
        settings = replace(
            field.hiding(entry for entry in field.entries if entry.name not in seated),
            seed=None,
            entries=tuple(entry for entry in field.entries if entry.name in seated),
            clock=replace(
                field.clock,
                bank_ms=max(field.clock.bank_ms, _PATIENCE_MS),
                startup_ms=max(field.clock.startup_ms, _PATIENCE_MS),
            ),
        )
        return Invitation(settings, seated)
