"""The route for a monitor. Anyone may learn which part has failed, and only the organiser how."""

from functools import partial
from time import monotonic

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from arena.contest.contest import Contest
from arena.contest.running.health import troubles_of
from arena.web.caching import Latest
from arena.web.responses import json_answer


class HealthRoutes:
    def __init__(self, contest: Contest) -> None:
        self._contest = contest
        self._latest: Latest[dict[str, str]] = Latest()
        self.routes = [Route("/health", self._health), Route("/api/health", self._health)]

    async def troubles(self) -> dict[str, str]:
        return await self._latest.get(monotonic, partial(troubles_of, self._contest))

    async def _health(self, request: Request) -> Response:
        failing = sorted(await self.troubles())
        return json_answer({"ok": not failing, "failing": failing}, 503 if failing else 200)
