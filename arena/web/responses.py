"""Answers that many routes give: JSON, and a refusal as a sentence."""

import re
from collections.abc import Mapping
from http import HTTPStatus

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from arena.contest.uploads import Refusal
from arena.views.html.pages import Pages
from arena.views.tables.table import as_json
from arena.web.caching import Document

# For Starlette's own refusals, which are bare phrases.
_SENTENCES = {
    HTTPStatus.NOT_FOUND.phrase: "There is nothing at this address.",
    HTTPStatus.METHOD_NOT_ALLOWED.phrase: "This address does not take that method.",
}
_STATUSES = {
    "not_a_bot": 400, "wrong": 400, "closed": 403, "stale": 409, "too_large": 413, "too_often": 429,
}  # fmt: skip


def as_http(refusal: Refusal | HTTPException) -> HTTPException:
    if isinstance(refusal, HTTPException):
        return refusal
    headers = {"Retry-After": str(refusal.wait_s)} if refusal.wait_s else None
    return HTTPException(_STATUSES[refusal.why], str(refusal), headers)


def json_answer(
    value: object, status: int = 200, headers: Mapping[str, str] | None = None
) -> Response:
    return Response(as_json(value), status, headers, "application/json")


def document_answer(
    request: Request, document: Document, media_type: str, is_for_all: bool
) -> Response:
    """Return a document, compressed if the browser takes that, or a 304 if it has it already.

    The browser may keep a document that `is_for_all`.
    """
    headers = {"etag": document.etag, "vary": "Accept-Encoding"}
    if is_for_all:
        headers["cache-control"] = "private, no-cache"
    if request.headers.get("if-none-match") == document.etag:
        return Response(None, 304, headers)
    if re.search(r"\bgzip\b(?!;)", request.headers.get("accept-encoding", "")):
        return Response(document.gzipped, 200, headers | {"content-encoding": "gzip"}, media_type)
    return Response(document.plain, 200, headers, media_type)


def refusal_answer(pages: Pages, request: Request, refusal: HTTPException) -> Response:
    path, status = request.scope["path"], refusal.status_code
    sentence = _SENTENCES.get(refusal.detail, refusal.detail)
    if path.startswith("/api/"):
        return json_answer({"error": sentence}, status, refusal.headers)
    root, title = "../" * (path.count("/") - 1), HTTPStatus(status).phrase.capitalize()
    page = pages.render("problem.html", root, title=title, problem=sentence)
    return HTMLResponse(page, status, refusal.headers)


def number_in(text: str) -> int:
    """Return an id or a page number from an address, small enough for SQLite, or raise a 404."""
    if not re.fullmatch("[1-9][0-9]{0,17}", text):
        raise HTTPException(404)
    return int(text)
