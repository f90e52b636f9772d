"""The organiser's page, with the same tools as `arena contest`."""

import asyncio
import shutil
import tempfile
from collections.abc import Callable, Mapping
from datetime import datetime
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

import msgspec
from starlette.background import BackgroundTask
from starlette.datastructures import FormData, UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from arena.contest.contest import Contest
from arena.contest.organiser import files, invitations, people
from arena.contest.organiser.actions import Organiser
from arena.contest.organiser.copies import find_copies
from arena.contest.organiser.invitations import PAGE
from arena.contest.organiser.marks import class_of_site, rejudge
from arena.contest.organiser.progress import progress_of, tally
from arena.contest.running.jobs import call
from arena.contest.uploads import Refusal
from arena.course.copies import Copies, copies_table
from arena.course.gradebook import filled_in
from arena.course.lines import NOTHING
from arena.course.marks import marks_of
from arena.course.roster import MAX_ROSTER_BYTES, Columns, Roster, read_roster
from arena.course.sheet import marks_table
from arena.errors import ArenaError, InputError
from arena.views.html.pages import Pages
from arena.views.tables.table import Table, render
from arena.web import editor
from arena.web.bodies import fields_of, form_of
from arena.web.caching import read
from arena.web.responses import as_http
from arena.web.routes.health import HealthRoutes
from arena.web.sign_in import SignIn

_DEEDS_SHOWN = 100
# Contestants who need looking at come first.
_ORDER = ("held", "failed", "checking", "queued", NOTHING)
_DOWNLOADS: dict[str, Callable[[Organiser, Path], str]] = {
    "bots.zip": files.collect,
    "feedback.zip": files.feedback,
    "backup.tar.gz": files.back_up,
}


class OrganiserRoutes:
    def __init__(
        self, contest: Contest, pages: Pages, sign_in: SignIn, health: HealthRoutes
    ) -> None:
        self._contest, self._ledger = contest, contest.ledger
        self._pages, self._sign_in, self._health = pages, sign_in, health
        self._organiser = Organiser(contest.tournament, contest.ledger, PAGE)
        self._copies: asyncio.Task[Table | str] | None = None
        self.routes = [
            Route("/organiser", lambda _: RedirectResponse("organiser.html")),
            Route("/organiser.html", self._post, methods=["POST"]),
            Route("/organiser.html", self._page),
            Route("/organiser/{file}", self._download),
        ]

    async def _page(
        self,
        request: Request,
        refusal: HTTPException | None = None,
        done: str = "",
        secret: str = "",
        typed: Mapping[str, str] | None = None,
    ) -> Response:
        """Show the page. What was `typed` in a refused form goes back into it."""
        values: dict[str, Any] = {"progress": None}
        if self._sign_in.is_organiser(request):
            self._contest.refresh()
            progress, looking = progress_of(self._contest.tournament, self._ledger), self._copies
            values = {
                "progress": progress,
                "people": sorted(
                    progress.contestants,
                    key=lambda p: ((*_ORDER, p.state).index(p.state), p.place or 0),
                ),
                "tally": tally(progress),
                "contest": self._contest.status,
                "troubles": await self._health.troubles(),
                "join_code": self._contest.contents.facts.join_code,
                "is_panel": self._contest.field.traits.has_house_bots,
                "has_scheme": bool(self._contest.tournament.scheme),
                "is_published": self._contest.contents.facts.is_published,
                "allows_practice": self._contest.contents.facts.allows_practice,
                "editor_trouble": editor.trouble(),
                "zone": datetime.now().astimezone().tzname(),
                "is_looking": looking and not looking.done(),
                "copies": looking and looking.done() and looking.result(),
                "deeds": self._ledger.deeds(_DEEDS_SHOWN),
            }
        problem = refusal and refusal.detail
        page = self._pages.render(
            "organiser.html", problem=problem, done=done, secret=secret, typed=typed or {}, **values
        )
        if refusal:
            return HTMLResponse(page, refusal.status_code)
        return HTMLResponse(page, 200 if values["progress"] else 401)

    async def _post(self, request: Request) -> Response:
        if not self._sign_in.is_organiser(request):
            token = (await fields_of(request)).get("token", "")
            if not (token and self._sign_in.is_organiser(request, token)):
                wrong = "That is not the organiser's token." if token else "Sign in first."
                return await self._page(request, HTTPException(401, wrong))
            return self._signed_in(request, token)
        form = FormData()
        try:
            form = await form_of(request, max(self._contest.max_bytes, MAX_ROSTER_BYTES))
            return await self._act(request, form)
        except (HTTPException, Refusal) as refusal:
            return await self._page(request, as_http(refusal), typed=_texts(form))
        except (ArenaError, OSError) as error:
            status = 400 if isinstance(error, InputError) else 503
            return await self._page(request, HTTPException(status, str(error)), typed=_texts(form))
        finally:
            await form.close()

    async def _act(self, request: Request, form: FormData) -> Response:
        def text(key: str) -> str:
            value = form.get(key)
            return value.strip() if isinstance(value, str) else ""

        organiser, tournament, ledger = self._organiser, self._contest.tournament, self._ledger
        said: list[str] = []
        name, secret = text("name"), ""
        match text("do"), text("how"), form.get("file"):
            case "sign-out", _, _:
                return self._signed_in(request, "")
            case "roster", _, UploadFile() as file:
                roster = await _roster_in(file, text("column"), text("teams"))
                self._learn_address(request)
                table, tokens = invitations.invite_roster(
                    tournament, ledger, roster, said.append, PAGE
                )
                organiser.note(" ".join(roster.notes))
                sheet = _spreadsheet(render(table, "csv"), "tokens.csv")
                if text("new"):  # once the file has been sent
                    sheet.background = BackgroundTask(invitations.revoke_older, ledger, tokens)
                return sheet
            case "invite", _, _:
                self._learn_address(request)
                token = invitations.invite(tournament, ledger, name, said.append, PAGE)
                invitations.revoke_older(ledger, [token])
                secret = f"{token}\n{invitations.link_for(token, ledger.read())}"
                said.append(f"These are {name}'s token and sign-in link. They are shown only now.")
            case "gradebook", _, UploadFile() as file:
                roster = await _roster_in(file, "", "")
                marks = await read(lambda: marks_of(class_of_site(organiser, roster)))
                gradebook = filled_in(roster, text("into"), marks)
                organiser.note(" ".join(gradebook.notes))
                return _spreadsheet(gradebook.text, "gradebook.csv")
            case "rename", _, _:
                said.append(await read(lambda: people.rename(organiser, name, text("to"))))
            case "forget", _, _:
                said.append(people.remove(organiser, name))
            case "rejudge", _, _:
                said.append(await read(lambda: rejudge(organiser, name)))
            case "join-code", _, _ if text("off"):
                said.append(organiser.end_joining())
            case "join-code", _, _:
                secret = organiser.new_join_code()
                said.append("Anyone with this code can join.")
            case "publish", _, _:
                said.append(organiser.publish(not text("off")))
            case "practice", _, _:
                said.append(organiser.allow_practice(not text("off")))
            case "deadline", _, _:
                said.append(organiser.move_deadline(text("when"), name or None))
            case "remove", "withdraw", _:
                said.append(organiser.remove(name, "withdrawn", text("reason")))
            case "remove", "disqualify", _:
                said.append(organiser.remove(name, "disqualified", text("reason")))
            case "remove", "reinstate", _:
                said.append(await read(lambda: organiser.reinstate(name)))
            case "enter", _, UploadFile() as file:
                filename = file.filename or ""
                said.append(await asyncio.to_thread(organiser.enter, name, filename, file.file))
            case "upload", "reject", _:
                said.append(organiser.reject(_number(text("id"))))
            case "upload", "recheck", _:
                said.append(organiser.check_again(_number(text("id"))))
            case "prune", _, _:
                said.append(await call(files.prune, organiser, _number(text("days"))))
            case "copies", _, _:
                if not self._copies or self._copies.done():
                    self._copies = asyncio.create_task(self._look_for_copies())
            case _:
                raise InputError("That form is not complete. Reload the page, and try again.")
        return await self._page(request, done=" ".join(said), secret=secret)

    def _learn_address(self, request: Request) -> None:
        """Take the address for sign-in links from the organiser's browser, unless one was given."""
        page = urljoin(request.headers.get("referer", ""), ".")
        if page.startswith("http") and not self._ledger.read().facts.address:
            with self._ledger.changing() as change:
                change.set_facts(served_at=page)

    async def _look_for_copies(self) -> Table | str:
        try:
            return copies_table(msgspec.convert(await call(find_copies, self._organiser), Copies))
        except ArenaError as error:
            return str(error)

    async def _download(self, request: Request) -> Response:
        if not self._sign_in.is_organiser(request):
            raise HTTPException(401, "This is for the organiser. Sign in at organiser.html.")
        name = request.path_params["file"]
        if name == "marks.csv":
            marks = await read(lambda: marks_of(class_of_site(self._organiser)))
            self._organiser.note("Exported the marks.")
            return _spreadsheet(render(marks_table(marks), "csv"), name)
        if name not in _DOWNLOADS:
            raise HTTPException(404)
        folder = Path(tempfile.mkdtemp(dir=self._ledger.folder / "incoming"))
        try:
            await call(_DOWNLOADS[name], self._organiser, folder / name)
        except BaseException:
            shutil.rmtree(folder)
            raise
        tidy = BackgroundTask(shutil.rmtree, folder)
        return FileResponse(folder / name, filename=name, background=tidy)

    def _signed_in(self, request: Request, token: str) -> Response:
        response = RedirectResponse("organiser.html", 303)
        return self._sign_in.organisers_cookie.keep(request, response, token)


def _spreadsheet(text: str, name: str) -> Response:
    """Return a CSV to download. Excel takes one with no byte-order mark for an old code page."""
    headers = {"content-disposition": f'attachment; filename="{name}"'}
    return Response(text.encode("utf-8-sig"), 200, headers, "text/csv")


async def _roster_in(file: UploadFile, name_column: str, team_column: str) -> Roster:
    content = await file.read(MAX_ROSTER_BYTES + 1)
    columns = Columns(name_column or None, team_column or None)
    return await asyncio.to_thread(read_roster, content, file.filename or "The roster", columns)


def _texts(form: FormData) -> dict[str, str]:
    return {key: value for key, value in form.items() if isinstance(value, str)}


def _number(text: str) -> int:
    if not (text.isascii() and text.isdecimal() and len(text) < 6):
        raise InputError(f"`{text[:20]}` is not a whole number from 0 to 99,999.")
    return int(text)
