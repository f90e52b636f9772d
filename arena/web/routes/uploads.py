"""The routes for contestants: uploads by API and by form, and what became of them."""

from contextlib import AsyncExitStack
from urllib.parse import parse_qs

from msgspec.structs import asdict
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from arena.contest.contest import Contest
from arena.contest.uploads import Intake, Refusal
from arena.views.html.pages import Pages
from arena.web import sign_in
from arena.web.bodies import FORM_BYTES, UploadForm, body_of, chunks_of
from arena.web.responses import as_http, json_answer, number_in
from arena.web.routes.downloads import KIT_LABELS

# Each carries its whole report. Older ones are still there by id.
_UPLOADS_SHOWN = 20


class UploadRoutes:
    def __init__(self, contest: Contest, pages: Pages) -> None:
        self._contest = contest
        self._ledger = contest.ledger
        self._pages = pages
        self._intake = Intake(contest)
        self.routes = [
            Route("/api/bots", self._post_zip, methods=["POST"]),
            Route("/api/bots", self._list_uploads),
            Route("/api/bots/{id}", self._show_upload),
            Route("/bot.html", self._page),
            Route("/upload", self._post_form, methods=["POST"]),
            Route("/sign-in", self._sign_in, methods=["POST"]),
            Route("/sign-out", self._sign_out, methods=["POST"]),
        ]

    async def _post_zip(self, request: Request) -> Response:
        name = sign_in.bearer(self._ledger, request)
        filename = f"{request.query_params.get('stem', name)}.zip"
        with self._intake.turn_of(name):
            body = body_of(request, self._contest.max_bytes)
            upload = await self._intake.take(name, filename, body)
        answer = asdict(upload) | {"message": "It is queued to be built and checked."}
        return json_answer(answer, 202, {"Location": f"bots/{upload.id}"})

    async def _list_uploads(self, request: Request) -> Response:
        name = sign_in.bearer(self._ledger, request)
        uploads = self._ledger.uploads_of(name, _UPLOADS_SHOWN)
        return json_answer({"name": name, "max_bytes": self._contest.max_bytes, "uploads": uploads})

    async def _show_upload(self, request: Request) -> Response:
        name = sign_in.bearer(self._ledger, request)
        if upload := self._ledger.upload_of(name, number_in(request.path_params["id"])):
            return json_answer(upload)
        raise HTTPException(404, "You have no upload with that id.")

    async def _page(self, request: Request, refusal: HTTPException | None = None) -> Response:
        name = sign_in.signed_in(self._ledger, request)
        page = self._pages.render(
            "bot.html",
            contest=self._contest.status,
            name=name,
            uploads=self._ledger.uploads_of(name, _UPLOADS_SHOWN) if name else [],
            kits=KIT_LABELS,
            problem=refusal and refusal.detail,
        )
        if refusal:
            return HTMLResponse(page, refusal.status_code, refusal.headers)
        return HTMLResponse(page, headers={"cache-control": "no-store"})

    async def _post_form(self, request: Request) -> Response:
        name = token = ""

        def admit(typed: str) -> None:
            nonlocal name, token
            token = typed or request.cookies.get(sign_in.COOKIE, "")
            name = sign_in.contestant(self._ledger, token)
            held.enter_context(self._intake.turn_of(name))

        try:
            async with AsyncExitStack() as held:
                file = await UploadForm(request, self._contest.max_bytes, admit).file()
                held.push_async_callback(file.close)
                await self._intake.take(name, file.filename or "", chunks_of(file))
        except (HTTPException, Refusal) as refusal:
            return await self._page(request, as_http(refusal))
        return _back_to_page(request, token)

    async def _sign_in(self, request: Request) -> Response:
        try:
            form = b"".join([chunk async for chunk in body_of(request, FORM_BYTES)])
        except (HTTPException, Refusal):  # no token is so long
            form = b""
        token = parse_qs(form.decode(errors="replace")).get("token", [""])[0]
        try:
            sign_in.contestant(self._ledger, token)
        except HTTPException as refusal:
            return await self._page(request, refusal)
        return _back_to_page(request, token)

    async def _sign_out(self, request: Request) -> Response:
        return _back_to_page(request, "")


def _back_to_page(request: Request, token: str) -> Response:
    response = RedirectResponse("bot.html", 303)
    sign_in.keep_token(request, response, token)
    return response
