"""The routes for practice games: asking for some from a script, and their replays."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from arena.contest.contest import Contest
from arena.contest.ledger.contents import Upload
from arena.contest.uploads import Intake
from arena.contest.workbench.practice import Practice
from arena.contest.workbench.practices import MAX_GAMES, USUAL_GAMES, Practices
from arena.course.people import Person
from arena.ratings.marking import Won, share_of
from arena.results.store.reader import open_results
from arena.views.html.pages import Pages
from arena.web.bodies import body_of
from arena.web.caching import read
from arena.web.responses import json_answer, number_in
from arena.web.security import MAY_BE_FRAMED
from arena.web.sign_in import SignIn


class PracticeRoutes:
    def __init__(
        self, contest: Contest, pages: Pages, sign_in: SignIn, intake: Intake, practices: Practices
    ) -> None:
        self._contest, self._pages, self._sign_in = contest, pages, sign_in
        self._intake, self._practices = intake, practices
        self.routes = [
            Route("/api/practice", self._post, methods=["POST"]),
            Route("/api/practice/{practice}", self._show),
            Route("/practice/{replay}.html", self._replay),
            Route("/workbench/{replay}.html", self._replay),
        ]

    async def _post(self, request: Request) -> Response:
        person = self._sign_in.person(request)
        given, practices = request.query_params, self._practices
        name = person.entrant
        with practices.request_of(name), self._intake.scratch() as scratch:
            opponent = practices.opponent(name, given.get("against", ""))
            games = games_in(given.get("games", str(USUAL_GAMES)))
            body = body_of(request, self._contest.max_bytes)
            file = await self._intake.store(Path(scratch), f"{given.get('stem', name)}.zip", body)
            if not file.stat().st_size:
                upload = self._upload_of(name, given.get("upload"))
                practice = practices.play(person, upload, f"upload {upload.id}", opponent, games)
            elif "upload" in given:
                raise HTTPException(400, "Send an archive, or name an `upload`, but not both.")
            else:
                await self._intake.inspect(file)
                practice = practices.play(person, file, file.name, opponent, games)
        headers = {"Location": f"practice/{practice.id}"}
        return json_answer(practice_data(practices, practice), 202, headers)

    def _upload_of(self, name: str, number: str | None) -> Upload:
        contents = self._contest.contents
        if number is None:
            upload = contents.last_good.get(name)
        else:
            own = (sent for sent in contents.uploads if sent.name == name)
            upload = next((sent for sent in own if str(sent.id) == number), None)
        if upload and self._contest.ledger.path_of(upload).is_file():
            return upload
        lack = "bot entered" if number is None else "upload with that id"
        raise HTTPException(400, f"You have no {lack}. Send a bot's archive as the body.")

    async def _show(self, request: Request) -> Response:
        number = number_in(request.path_params["practice"])
        practice = own_practice(self._practices, self._sign_in.person(request), number)
        return json_answer(practice_data(self._practices, practice))

    async def _replay(self, request: Request) -> Response:
        person = self._sign_in.person(request)
        number, _, game = request.path_params["replay"].partition("-")
        practice = own_practice(self._practices, person, number_in(number))
        if not (played := practice.game(number_in(game))):
            raise HTTPException(404, f"That practice has no game {game}.")
        is_framed = request.scope["path"].startswith("/workbench/")
        pages = replace(
            self._pages, reader=practice.reader, games_prefix=f"{number}-", is_framed=is_framed
        )

        def render() -> str:
            with open_results(self._practices.results_of(practice)) as results:
                return pages.practice_game(results, results.record(played.game))

        return HTMLResponse(await read(render), headers=MAY_BE_FRAMED if is_framed else None)


def games_in(text: str) -> int:
    if not (text.isascii() and text.isdecimal() and len(text) < 6 and 0 < int(text) <= MAX_GAMES):
        raise HTTPException(400, f"`games` must be a whole number from 1 to {MAX_GAMES}.")
    return int(text)


def own_practice(practices: Practices, person: Person, number: int) -> Practice:
    if practice := practices.of(person, number):
        return practice
    raise HTTPException(404, "You have no practice with that id, or it has been cleared away.")


def practice_data(practices: Practices, practice: Practice) -> dict[str, Any]:
    """Return a practice's public JSON."""
    place, played = practices.place_of(practice), practice.played
    wins, draws = practice.tally("won"), practice.tally("drawn")
    score = share_of(Won(wins + draws / 2, len(played)))
    ending = "failed" if practice.error else "done"
    return {
        "id": practice.id,
        "state": ending if practice.is_over else "queued" if place else "running",
        "place": place,
        "bot": practice.bot,
        "against": practice.against,
        "games": practice.games,
        "wins": wins,
        "draws": draws,
        "losses": practice.tally("lost"),
        "faults": sum(game.faults for game in played),
        "score": round(score.value, 4) if played else None,
        "score_low": round(score.low, 4),
        "score_high": round(score.high, 4),
        "replays": [f"practice/{practice.id}-{game.game}.html" for game in played],
        "error": practice.error or practice.fault or None,
        "note": practice.note or None,
    }
