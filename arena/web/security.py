"""The rules that hold for every request.

No post is taken from another site, headers confine each page, and there is an answer even when the
site is stopping.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HEADERS = {
    # Inline styles place the bars of the chart. No inline script can run.
    "content-security-policy": (
        "default-src 'self'; style-src 'self' 'unsafe-inline'; object-src 'none'; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    # Pages differ by who is signed in, so no proxy may keep one.
    "cache-control": "private, no-cache",
}
# For the one kind of page that another of ours shows in a frame.
MAY_BE_FRAMED = {
    "content-security-policy": _HEADERS["content-security-policy"].replace(
        "frame-ancestors 'none'", "frame-ancestors 'self'"
    )
}
# A client that is cut off in mid-send reports a broken connection, and not our refusal. So we
# hear it out, if that is quick.
_HEARING_OUT_S = 20
_HEARING_OUT_AT_A_STOP_S = 2
_SILENCE_S = 1
_STOPPING = "The site is stopping. Send that again when it is back."


class Security:
    """Middleware that guards every request. `refuse` makes the page or the JSON of a refusal."""

    def __init__(self, app: ASGIApp, refuse: Callable[[Request, HTTPException], Response]) -> None:
        self._app, self._refuse = app, refuse

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        is_post = scope["method"] not in ("GET", "HEAD")
        is_signed_in = "arena_" in headers.get("cookie", "") or "authorization" in headers
        is_private = is_post or (is_signed_in and not scope["path"].startswith("/static/"))
        is_sending = is_post and "expect" not in headers
        has_answered, patience_s = False, _HEARING_OUT_S

        async def listen() -> Message:
            nonlocal is_sending
            message = await receive()
            is_sending = message.get("more_body", False)
            return message

        async def answer(message: Message) -> None:
            nonlocal has_answered
            if message["type"] == "http.response.start":
                sent = MutableHeaders(scope=message)
                if is_private:  # or Back would show it after its reader has signed out
                    sent.setdefault("cache-control", "private, no-store")
                for name, value in _HEADERS.items():
                    sent.setdefault(name, value)
                if is_sending:
                    await _hear_out(receive, patience_s)
                has_answered = True
            await send(message)

        app = self._app
        if is_post and _is_from_elsewhere(headers):
            app = JSONResponse({"error": "Forms can't be posted from another site."}, 403)
        try:
            await app(scope, listen, answer)
        except asyncio.CancelledError:  # only a stop does that, and uvicorn would answer 500
            if has_answered:
                raise
            patience_s = _HEARING_OUT_AT_A_STOP_S
            stopping = HTTPException(503, _STOPPING, {"Retry-After": "10"})
            await self._refuse(Request(scope), stopping)(scope, listen, answer)


def _is_from_elsewhere(headers: Headers) -> bool:
    """Return whether a post came from another site's page.

    A browser sends at least one of these headers with a post, and a page can forge neither.
    """
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    try:
        return "origin" in headers and urlsplit(headers["origin"]).netloc != headers.get("host")
    except ValueError:
        return True


async def _hear_out(receive: Receive, most_s: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(most_s):
            while (await asyncio.wait_for(receive(), _SILENCE_S)).get("more_body"):
                pass
