"""Reading what is posted, within limits of size and time."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from urllib.parse import parse_qsl

from starlette.datastructures import FormData, Headers, UploadFile
from starlette.exceptions import HTTPException
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import ClientDisconnect, Request

from arena.contest.uploads import Refusal, too_large

# A contestant sends one upload at a time, so a dead connection must not keep the turn.
_SILENCE_S = 30
# Room for a form's token and headers, beside its file.
FORM_BYTES = 4096
_MAX_FIELDS = 4
_CHUNK_BYTES = 2**20


def _refuse_by_length(request: Request, max_bytes: int) -> None:
    if int(request.headers.get("content-length", 0)) > max_bytes:
        raise too_large(max_bytes)


def body_of(request: Request, max_bytes: int) -> AsyncGenerator[bytes, None]:
    _refuse_by_length(request, max_bytes)
    return _arriving(request, max_bytes)


async def fields_of(request: Request) -> dict[str, str]:
    """Return the fields of a small form with no file, or none if it is too long to be real."""
    try:
        form = b"".join([chunk async for chunk in body_of(request, FORM_BYTES)])
    except (HTTPException, Refusal):
        form = b""
    return dict(parse_qsl(form.decode(errors="replace")))


async def form_of(request: Request, max_bytes: int) -> FormData:
    """Return a form from a sender who is trusted with the disk. The caller closes it."""
    if not _is_multipart(request.headers):
        return FormData(await fields_of(request))
    body = body_of(request, max_bytes + FORM_BYTES)
    return await _parsed(MultiPartParser(request.headers, body, max_files=1, max_fields=10))


def _is_multipart(headers: Headers) -> bool:
    return headers.get("content-type", "").lower().startswith("multipart/form-data")


async def _parsed(parser: MultiPartParser) -> FormData:
    try:
        return await parser.parse() if _is_multipart(parser.headers) else FormData()
    except MultiPartException as error:
        raise HTTPException(400, f"The form can't be read. {error.message}") from None


async def _arriving(request: Request, max_bytes: int) -> AsyncGenerator[bytes, None]:
    size, chunks = 0, request.stream()
    try:
        while chunk := await asyncio.wait_for(anext(chunks, b""), _SILENCE_S):
            size += len(chunk)
            if size > max_bytes:
                raise too_large(max_bytes)
            yield chunk
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(408, "The upload stopped arriving. Send it again.") from None


async def chunks_of(file: UploadFile) -> AsyncIterator[bytes]:
    while chunk := await file.read(_CHUNK_BYTES):
        yield chunk


class UploadForm(MultiPartParser):
    """A parser for the upload form, which checks the sender before it stores the file.

    `admit` gets the form's fields before any of the file is stored, so that a stranger can't fill
    the disk. It is not called for a form without a file.
    """

    def __init__(
        self, request: Request, max_bytes: int, admit: Callable[[dict[str, str]], None]
    ) -> None:
        self._request, self._max_bytes = request, max_bytes + FORM_BYTES
        body = _arriving(request, self._max_bytes)
        super().__init__(
            request.headers, body, max_files=1, max_fields=_MAX_FIELDS, max_part_size=FORM_BYTES
        )
        self._admit = admit

    def on_headers_finished(self) -> None:
        super().on_headers_finished()
        if self._current_part.file:
            self._admit({key: str(value) for key, value in self.items})
            _refuse_by_length(self._request, self._max_bytes)  # only now, so the token is kept

    async def file(self) -> UploadFile:
        """Return the form's file, which the caller closes. Raises a 400 if there is none."""
        for _, value in (await _parsed(self)).multi_items():
            if isinstance(value, UploadFile):
                return value
        raise HTTPException(400, "The form has no file. Choose your bot's zip.")
