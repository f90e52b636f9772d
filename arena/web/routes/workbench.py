"""The workbench: its page, its editor, and the requests that the page makes."""

import asyncio
import shutil
import tempfile
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct
from starlette.background import BackgroundTask
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, Response
from starlette.routing import Route

from arena.contest.contest import Contest
from arena.contest.uploads import Intake, Refusal
from arena.contest.workbench.bench import DRAFT, Bench
from arena.contest.workbench.practices import MAX_GAMES, Practices
from arena.contest.workbench.project import MAX_TEXT_BYTES, Edits
from arena.course.people import Person
from arena.views.html.pages import Pages
from arena.web import editor
from arena.web.bodies import body_of
from arena.web.markdown import from_markdown
from arena.web.responses import document_answer, json_answer
from arena.web.routes.downloads import kit_labels
from arena.web.routes.practice import own_practice, practice_data
from arena.web.sign_in import SignIn

# JSON may spell a character in six bytes.
_MAX_ORDER_BYTES = 7 * MAX_TEXT_BYTES
_CLOSED = "The workbench is closed, since the organiser has yet to install its editor."
_Count = Annotated[int, Meta(ge=0, lt=2**31)]


class Order(Struct):
    """The JSON that the page posts. `version` is that of the draft as the page has it."""

    version: _Count = 0
    files: Edits = {}
    kit: str | None = None
    upload: _Count = 0
    against: str = ""
    games: Annotated[int, Meta(ge=1, le=MAX_GAMES)] = 1
    practice: _Count = 0
    game: _Count = 0
    move: _Count = 0


class WorkbenchRoutes:
    def __init__(
        self, contest: Contest, pages: Pages, sign_in: SignIn, intake: Intake, practices: Practices
    ) -> None:
        self._contest, self._pages, self._sign_in = contest, pages, sign_in
        self._intake, self._practices = intake, practices
        self._bench = Bench(contest, intake, practices)
        self.routes = [
            Route("/workbench.html", self._page),
            Route("/editor.js", _editor),
            Route("/editor.css", _editor),
            Route("/draft.zip", self._download),
            Route("/api/workbench", self._state),
            Route("/api/workbench/draft", self._draft),
            Route("/api/workbench/{action}", self._post, methods=["POST"]),
        ]

    def _person(self, request: Request) -> Person:
        """Return who is signed in, if the page was made for them. Tabs share the cookie."""
        person = self._sign_in.person(request)
        if request.query_params.get("for", str(person.id)) != str(person.id):
            raise HTTPException(401, "Someone else has signed in, in another tab.")
        self._contest.refresh()
        return person

    async def _page(self, request: Request) -> Response:
        if editor.trouble():
            raise HTTPException(503, f"{_CLOSED} You can still upload a bot.")
        try:
            person = self._person(request)
        except HTTPException:
            can_join = self._contest.status.can_join
            return HTMLResponse(
                self._pages.render("sign_in.html", to="workbench", can_join=can_join)
            )
        if not self._practices.why_closed(person.entrant):
            self._practices.warm_up()
        tournament = self._contest.tournament
        labels = kit_labels(tournament)
        page = self._pages.render(
            "workbench.html",
            person=person,
            kits={name: labels[name] for name in await self._bench.kits()},
            rules=tournament.rules,
            clock=tournament.clock,
        )
        return HTMLResponse(page)

    async def _state(self, request: Request) -> Response:
        return json_answer(await self._state_of(self._person(request)))

    async def _state_of(self, person: Person) -> dict[str, Any]:
        practices, state = self._practices, await self._bench.state(person)
        own = [practice for practice in practices.all_of(person) if practice.bot == DRAFT]
        state |= {"question": practices.question_of(person), "latest": None, "before": None}
        if own:
            details = ("played", "points", "findings", "awaits_review", "review_error")
            state["latest"] = practice_data(practices, own[0])
            state["latest"] |= {key: getattr(own[0], key) for key in details}
            alike = [
                practice
                for practice in own[1:]
                if practice.points and practice.against == own[0].against
            ]
            state["before"] = practice_data(practices, alike[0])["score"] if alike else None
        return state

    async def _draft(self, request: Request) -> Response:
        shown = await asyncio.to_thread(self._bench.shown, self._person(request))
        readme = next((text for n, text in shown.texts.items() if n.lower() == "readme.md"), "")
        return json_answer(shown._asdict() | {"readme": str(from_markdown(readme))})

    async def _download(self, request: Request) -> Response:
        folder = Path(tempfile.mkdtemp(dir=self._contest.ledger.folder / "incoming"))
        try:
            file = await self._bench.zip_into(self._person(request), folder)
        except BaseException:
            shutil.rmtree(folder)
            raise
        tidy = BackgroundTask(shutil.rmtree, folder)
        return FileResponse(file, filename=file.name, background=tidy)

    async def _post(self, request: Request) -> Response:
        self._person(request)
        order = await _order_in(request)
        person, bench, practices = self._person(request), self._bench, self._practices
        saved = None
        action = request.path_params["action"]
        match action:
            case "start":
                saved = await bench.start(person, order.version, order.kit, order.upload)
            case "save":
                saved = await asyncio.to_thread(
                    bench.drafts.save, person, order.version, order.files
                )
            case "enter":
                await bench.enter(person, order.version)
            case "play":
                await bench.play(person, order.version, order.against, order.games)
            case "stop":
                practices.stop(own_practice(practices, person, order.practice))
            case "review" | "ask":
                practice = own_practice(practices, person, order.practice)
                if not practice.game(order.game):
                    raise HTTPException(404, "That practice has no such game.")
                if action == "review":
                    practices.review(practice, order.game)
                else:
                    await bench.ask(person, order.version, practice, order.game, order.move)
            case _:
                raise HTTPException(404)
        return json_answer(await self._state_of(person) | {"saved": saved and saved.version})


async def _order_in(request: Request) -> Order:
    try:
        body = b"".join([chunk async for chunk in body_of(request, _MAX_ORDER_BYTES)])
        return msgspec.json.decode(body, type=Order)
    except Refusal:
        raise HTTPException(413, "That is more text than a draft may have.") from None
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise HTTPException(400, "That can't be read. Reload the page.") from None


def _editor(request: Request) -> Response:
    if not (folder := editor.folder()):
        raise HTTPException(503, _CLOSED)
    kind = request.scope["path"].rpartition(".")[2]
    media_type = "text/css" if kind == "css" else "text/javascript"
    return document_answer(request, editor.bundle(folder, kind), media_type, is_for_all=True)
