"""Finding who is asking. The API takes a bearer token, which a browser keeps in a cookie."""

import hashlib
import os
from typing import Literal

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from arena.contest.contest import Contest
from arena.contest.ledger import Ledger
from arena.contest.ledger.ledger import digest_of
from arena.course.people import Person
from arena.views import privacy
from arena.views.html.addresses import slug
from arena.views.privacy import Reader

Kind = Literal["token", "organiser", "table"]
# Staying signed in lasts about a term. Without that choice, the cookie ends with the browser.
_STAY_S = 180 * 24 * 3600


def cookie_name(ledger: Ledger, kind: Kind) -> str:
    """Return a cookie's name that is this site's alone.

    A browser sends a cookie to every port of a host. The name covers the site's folder as well as
    its id, since a copy of a site has the same id.
    """
    site = ledger.read().facts.site.encode() + os.fsencode(ledger.folder.resolve())
    return f"arena_{kind}_{hashlib.sha256(site).hexdigest()[:12]}"


class Cookie:
    def __init__(self, ledger: Ledger, kind: Kind) -> None:
        self._name = cookie_name(ledger, kind)

    def of(self, request: Request) -> str:
        return request.cookies.get(self._name, "")

    def keep(
        self, request: Request, response: Response, token: str, stay: bool = False
    ) -> Response:
        """Set the cookie on a response, or clear it if `token` is empty.

        The cookie has no path, so it keeps to the site's folder.
        """
        # Behind a proxy, only the browser is sure to know that the site has TLS.
        is_secure = request.headers.get("origin", str(request.url)).startswith("https:")
        age = _STAY_S if stay else None
        response.set_cookie(
            self._name,
            token.strip(),
            age if token else 0,
            path=None,
            secure=is_secure,
            httponly=True,
        )
        return response


class SignIn:
    def __init__(self, contest: Contest) -> None:
        self._contest, self._ledger = contest, contest.ledger
        self.cookie = Cookie(contest.ledger, "token")
        self.organisers_cookie = Cookie(contest.ledger, "organiser")

    def contestant(self, token: str) -> str:
        """Return the contestant that a token uploads for. Raises a 401 if there is none."""
        return self._person(token).entrant

    def person(self, request: Request) -> Person:
        """Return who is asking, by a bearer token or the cookie. Raises a 401 for nobody."""
        return self._person(_bearer_token(request) or self.cookie.of(request))

    def _person(self, token: str) -> Person:
        if person := self._ledger.person_with(token):
            return person
        problem = "That token is wrong, or has been replaced." if token else "There is no token."
        advice = "Use the one that the organiser last gave you."
        raise HTTPException(401, f"{problem} {advice}", {"WWW-Authenticate": "Bearer"})

    def bearer(self, request: Request) -> str:
        return self.contestant(_bearer_token(request))

    def refuse_if_anothers(self, request: Request, meant_for: str) -> None:
        """Raise a 409 unless a form was made for whoever is signed in now.

        Tabs share the cookie, so someone else may have signed in since. `meant_for` is the slug of
        the name that the form was made for.
        """
        name = self._ledger.holder(self.cookie.of(request))
        if name and slug(name) != meant_for:
            raise HTTPException(
                409, f"Nothing was done: {name} has signed in since that page was opened."
            )

    def is_organiser(self, request: Request, typed: str = "") -> bool:
        token = typed or self.organisers_cookie.of(request) or _bearer_token(request)
        return bool(token) and digest_of(token) == self._ledger.read().facts.organiser_sha256

    def reader(self, request: Request) -> Reader:
        token = _bearer_token(request) or self.cookie.of(request)
        name = self._ledger.holder(token) if token else None
        return privacy.signed_in(self._contest.visitor, name, self.is_organiser(request))


def _bearer_token(request: Request) -> str:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token if scheme.lower() == "bearer" else ""
