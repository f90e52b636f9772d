"""Who is asking. The API takes a bearer token. A browser keeps the same token in a cookie."""

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from arena.contest.ledger import Ledger
from arena.contest.ledger.ledger import digest_of

COOKIE, ORGANISER_COOKIE = "arena_token", "arena_organiser"


def contestant(ledger: Ledger, token: str) -> str:
    if name := ledger.holder(token):
        return name
    problem = "That token is wrong, or has been replaced." if token else "There is no token."
    advice = "Use the one that the organiser last gave you."
    raise HTTPException(401, f"{problem} {advice}", {"WWW-Authenticate": "Bearer"})


def bearer(ledger: Ledger, request: Request) -> str:
    return contestant(ledger, _bearer_token(request))


def _bearer_token(request: Request) -> str:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token if scheme.lower() == "bearer" else ""


def is_organiser(ledger: Ledger, request: Request, typed: str = "") -> bool:
    token = typed or request.cookies.get(ORGANISER_COOKIE) or _bearer_token(request)
    return bool(token) and digest_of(token) == ledger.read().facts.organiser_sha256


def signed_in(ledger: Ledger, request: Request) -> str | None:
    token = request.cookies.get(COOKIE)
    return ledger.holder(token) if token else None


def keep_token(request: Request, response: Response, token: str, cookie: str = COOKIE) -> None:
    """An empty token signs out. With no path, the cookie keeps to the site's own folder."""
    # Behind a proxy, only the browser is sure to know that the site has TLS.
    is_secure = request.headers.get("origin", str(request.url)).startswith("https:")
    response.set_cookie(
        cookie, token.strip(), None if token else 0, path=None, secure=is_secure, httponly=True
    )
