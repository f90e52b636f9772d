"""What holds for every request: no posts from other sites, and headers that confine each page."""

import asyncio
from contextlib import suppress
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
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
_SAME_FOR_ALL = ("/", "/index.html", "/api/standings")
# A client that is cut off in mid-send reports a broken connection, and not our refusal. So we
# hear it out, if that is quick.
_HEARING_OUT_S = 20
_SILENCE_S = 1


class Security:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        is_post = scope["method"] not in ("GET", "HEAD")
        is_signed_in = "arena_" in headers.get("cookie", "") or "authorization" in headers
        is_shared = scope["path"] in _SAME_FOR_ALL or scope["path"].startswith("/static/")
        is_private = is_post or (is_signed_in and not is_shared)
        is_sending = is_post and "expect" not in headers

        async def listen() -> Message:
            nonlocal is_sending
            message = await receive()
            is_sending = message.get("more_body", False)
            return message

        async def answer(message: Message) -> None:
            if message["type"] == "http.response.start":
                sent = MutableHeaders(scope=message)
                if is_private:  # or Back would show it after its reader has signed out
                    sent.setdefault("cache-control", "private, no-store")
                for name, value in _HEADERS.items():
                    sent.setdefault(name, value)
                if is_sending:
                    await _hear_out(receive)
            await send(message)

        app = self._app
        if is_post and _is_from_elsewhere(headers):
            app = JSONResponse({"error": "Forms can't be posted from another site."}, 403)
        await app(scope, listen, answer)


def _is_from_elsewhere(headers: Headers) -> bool:
    """A browser sends at least one of these headers with a post, and a page can forge neither."""
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    try:
        return "origin" in headers and urlsplit(headers["origin"]).netloc != headers.get("host")
    except ValueError:
        return True


async def _hear_out(receive: Receive) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(_HEARING_OUT_S):
            while (await asyncio.wait_for(receive(), _SILENCE_S)).get("more_body"):
                pass
