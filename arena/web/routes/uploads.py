"""The routes for contestants: uploads by API and by form, and what became of them."""

from collections.abc import Callable, Mapping
from contextlib import AsyncExitStack

from msgspec.structs import asdict
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from arena.contest.contest import Contest
from arena.contest.deadlines import deadline, has_passed, may_upload
from arena.contest.organiser.invitations import WrongCode, join
from arena.contest.uploads import Intake, Refusal
from arena.contest.workbench.drafts import Drafts
from arena.errors import HostError, InputError
from arena.views.html.addresses import slug
from arena.views.html.pages import Pages
from arena.web import editor
from arena.web.bodies import UploadForm, body_of, chunks_of, fields_of
from arena.web.responses import as_http, json_answer, number_in
from arena.web.routes.downloads import kit_labels
from arena.web.sign_in import SignIn

# Each upload carries its whole report. Older ones are still there by id.
_UPLOADS_SHOWN = 20


class UploadRoutes:
    def __init__(
        self,
        contest: Contest,
        pages: Pages,
        sign_in: SignIn,
        intake: Intake,
        in_trouble: Callable[[Exception], HTTPException],
    ) -> None:
        self._sign_in, self._cookie = sign_in, sign_in.cookie
        self._in_trouble = in_trouble
        self._contest = contest
        self._ledger = contest.ledger
        self._pages = pages
        self._intake = intake
        self.routes = [
            Route("/api/bots", self._post_zip, methods=["POST"]),
            Route("/api/bots", self._list_uploads),
            Route("/api/bots/{id}", self._show_upload),
            Route("/bot.html", self._show_page),
            Route("/sign-in.html", lambda _: HTMLResponse(pages.render("sign_in.html", to="work"))),
            Route("/upload", self._post_form, methods=["POST"]),
            Route("/sign-in", self._post_token, methods=["POST"]),
            Route("/sign-out", self._sign_out, methods=["POST"]),
            Route("/join", self._join, methods=["POST"]),
            Route("/api/join", self._join, methods=["POST"]),
            *(Route(f"/{form}", _to_page) for form in ("upload", "sign-in", "sign-out", "join")),
        ]

    async def _post_zip(self, request: Request) -> Response:
        name = self._sign_in.bearer(request)
        filename = f"{request.query_params.get('stem', name)}.zip"
        with self._intake.turn_of(name):
            body = body_of(request, self._contest.max_bytes)
            upload = await self._intake.take(name, filename, body)
        (upload,) = self._ledger.in_full([upload])
        answer = asdict(upload) | {"message": "It is queued to be built and checked."}
        return json_answer(answer, 202, {"Location": f"bots/{upload.id}"})

    async def _list_uploads(self, request: Request) -> Response:
        name = self._sign_in.bearer(request)
        uploads = self._ledger.uploads_of(name, _UPLOADS_SHOWN)
        return json_answer({"name": name, "max_bytes": self._contest.max_bytes, "uploads": uploads})

    async def _show_upload(self, request: Request) -> Response:
        name = self._sign_in.bearer(request)
        if upload := self._ledger.upload_of(name, number_in(request.path_params["id"])):
            return json_answer(upload)
        raise HTTPException(404, "You have no upload with that id.")

    async def _show_page(self, request: Request) -> Response:
        return self._page(request)

    def _page(
        self,
        request: Request,
        token: str = "",
        refusal: HTTPException | None = None,
        typed: Mapping[str, str] | None = None,
        is_new: bool = False,
    ) -> Response:
        """Show the page of whoever holds `token`, and sign them in.

        If nobody holds it, show the page of whoever is signed in already. What was `typed` goes
        back into the page's fields.
        """
        contest = self._contest
        contest.refresh()
        newcomer = self._ledger.holder(token)
        contents, name = contest.contents, newcomer or self._ledger.holder(self._cookie.of(request))
        closes, status = deadline(contest.tournament, contents, name), contest.status
        scheme = contest.tournament.scheme
        page = self._pages.render(
            "bot.html",
            contest=status,
            name=name,
            meant_for=slug(name) if name else "",
            may_upload=may_upload(contest.tournament, contents, name),
            late=has_passed(closes) and scheme and scheme.late,
            team=[person.name for person in contents.members.get(name or "", ())],
            extension=closes if closes != status.closes else None,
            removal=name and contents.removal_of(name),
            uploads=self._ledger.uploads_of(name, _UPLOADS_SHOWN) if name else [],
            kits=kit_labels(contest.tournament),
            added_files=sorted(contest.tournament.added_files),
            problem=refusal and refusal.detail,
            typed=typed,
            fresh_token=token if is_new else None,
        )
        headers = {**((refusal and refusal.headers) or {}), "cache-control": "private, no-store"}
        response = HTMLResponse(page, refusal.status_code if refusal else 200, headers)
        return self._cookie.keep(request, response, token) if newcomer else response

    async def _post_form(self, request: Request) -> Response:
        """Take a form's upload. Only a token that was typed signs anyone in: while a large file
        arrives, someone may sign out or in, in another tab."""
        name, token, stay = "", "", False

        def admit(fields: dict[str, str]) -> None:
            nonlocal name, token, stay
            stay = "stay" in fields
            token = fields.get("token", "")
            if not token:
                self._sign_in.refuse_if_anothers(request, fields.get("for", ""))
            name = self._sign_in.contestant(token or self._cookie.of(request))
            held.enter_context(self._intake.turn_of(name))

        try:
            async with AsyncExitStack() as held:
                file = await UploadForm(request, self._contest.max_bytes, admit).file()
                held.push_async_callback(file.close)
                await self._intake.take(name, file.filename or "", chunks_of(file), once=True)
        except (HTTPException, Refusal) as refusal:
            return self._page(request, token, as_http(refusal), None if name else {"token": token})
        except (HostError, OSError) as error:
            return self._page(request, token, self._in_trouble(error))
        return self._back_to_page(request, token, stay) if token else _to_page(request)

    async def _post_token(self, request: Request) -> Response:
        fields = await fields_of(request)
        token = fields.get("token", "")
        try:
            name = self._sign_in.contestant(token)
        except HTTPException as refusal:
            return self._page(request, "", refusal, {"token": token})
        to = fields.get("to")
        is_for_bench = to == "workbench" or (to == "work" and self._works_in_browser(name))
        onward = RedirectResponse("workbench.html" if is_for_bench else "bot.html", 303)
        return self._cookie.keep(request, onward, token, "stay" in fields)

    def _works_in_browser(self, name: str) -> bool:
        """Return whether a contestant may still upload, and has a draft or no upload so far.

        It is False while the editor is not installed.
        """
        contents = self._ledger.read()
        if editor.trouble() or not may_upload(self._contest.tournament, contents, name):
            return False
        return name not in contents.latest or bool(Drafts(self._ledger).of(name))

    async def _sign_out(self, request: Request) -> Response:
        try:
            self._sign_in.refuse_if_anothers(request, (await fields_of(request)).get("for", ""))
        except HTTPException as refusal:
            return self._page(request, "", refusal)
        return self._back_to_page(request, "")

    def _back_to_page(self, request: Request, token: str, stay: bool = False) -> Response:
        return self._cookie.keep(request, _to_page(request), token, stay)

    async def _join(self, request: Request) -> Response:
        fields = await fields_of(request)
        typed = {key: fields.get(key, "") for key in ("name", "code")}
        is_api = request.scope["path"].startswith("/api/")
        try:
            name, token = join(self._contest.tournament, self._ledger, *typed.values())
        except InputError as error:
            refusal = HTTPException(403 if isinstance(error, WrongCode) else 400, str(error))
            if is_api:
                raise refusal from None
            return self._page(request, "", refusal, typed)
        if is_api:
            return json_answer({"name": name, "token": token}, 201)
        return self._page(request, token, is_new=True)


def _to_page(_: Request) -> Response:
    return RedirectResponse("bot.html", 303)
