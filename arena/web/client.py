"""Sending a bot to a contest site. Contestants run this, so it needs no `server` extra."""

import json
import math
import re
import ssl
import time
from collections.abc import Callable
from functools import partial
from typing import IO, Any
from urllib.parse import urlencode, urlsplit

import httpx
import msgspec

from arena.bots.source.entry import Entry
from arena.bots.transfer import as_upload
from arena.check.steps import CheckReport, Step
from arena.errors import HostError, InputError
from arena.text import one_line, shorten
from arena.views.terminal.check import check_text
from arena.views.terminal.style import show

# The site may be unpacking other uploads before it answers.
_SILENCE_S = 120
_POLL_S = 0.5
# A site that is restarted in mid-check is back within this, and has kept the upload.
_OUTAGE_S = 60
_HELD_S = 20
# A client far back in the queue asks less often, so that a whole class does not slow the checks.
_POLL_S_PER_PLACE, _SLOWEST_POLL_S = 0.1, 10
# Far more than any report. A wrong address may serve anything.
_MAX_ANSWER_BYTES = 2**22
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


def submit_to_site(bot: Entry, url: str, token: str, say: Callable[[str], None]) -> bool:
    """Upload the bot and wait for the site's check. Returns whether it passed."""
    site = Site(url, token.strip())
    if site.is_exposed:
        say(f"{site.url} is not https, so others on the network can read your token.")
    try:
        # Asking first finds a wrong token or address before a large zip is sent.
        limit = site.ask("api/bots")["max_bytes"]
        with as_upload(bot, say) as body:
            size = body.seek(0, 2)
            if size > limit:
                raise InputError(f"The zip has {size:,} bytes, and the site takes {limit:,}.")
            body.seek(0)
            query = urlencode({"stem": bot.stem}, errors="replace")
            upload = site.ask(f"api/bots?{query}", body, size)
        say(
            f"The site has it, as upload {upload['id']} of {upload['name']}. Waiting for its check."
        )
        return _report(_verdict(site, upload, say), site.url, say)
    except (KeyError, TypeError, msgspec.ValidationError):
        raise site.stranger() from None


def _verdict(site: "Site", upload: Any, say: Callable[[str], None]) -> Any:
    heard = unheld = time.monotonic()
    told = math.inf
    while upload["state"] in ("queued", "checking"):
        place = dict(upload).get("place") or 0
        if 1 < place <= told / 2:
            told = place
            say(f"It is number {place} in the queue.")
        if not dict(upload).get("held"):
            unheld = time.monotonic()
        elif time.monotonic() > unheld + _HELD_S:
            raise HostError(
                "The site can't check it yet, through no fault of yours. It is kept, it counts as "
                f"on time, and the organiser has been told. See {site.url}bot.html"
            )
        time.sleep(min(_SLOWEST_POLL_S, max(_POLL_S, place * _POLL_S_PER_PLACE)))
        try:
            upload, heard = site.ask(f"api/bots/{upload['id']}"), time.monotonic()
        except HostError as error:
            if time.monotonic() > heard + _OUTAGE_S:
                raise HostError(f"{error} It has your upload: see {site.url}bot.html") from None
    return upload


def _report(upload: Any, url: str, say: Callable[[str], None]) -> bool:
    if upload["state"] == "passed":
        for step in msgspec.convert(upload["steps"], list[Step]):
            if step.warning:
                say(f"Warning: {step.warning}")
        say(f"It passed, and plays as {upload['name']}. The standings are at {url}")
        return True
    if steps := msgspec.convert(upload["steps"], list[Step]):
        show(check_text(CheckReport(str(upload["name"]), steps), "table"), newline=False)
    say("\nIt was not entered. Your last good bot, if you have one, plays on.")
    return False


class Site:
    def __init__(self, url: str, token: str | None = None) -> None:
        try:
            parts = urlsplit(url.strip())
            is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_valid = False
        if not is_valid or not re.fullmatch("[!-~]+", url.strip()):
            raise InputError(f"{url} is not a site's address, such as https://spades.example.org.")
        if token is not None and not re.fullmatch("[!-~]+", token):
            raise InputError("That is not a token. Use the one that the organiser gave you.")
        # An address copied from the browser may name a page.
        folder = re.sub(r"/(api/bots|\w+\.html)$", "", parts.path).rstrip("/")
        self.url = f"{parts.scheme}://{parts.netloc}{folder}/"
        is_local = parts.hostname in _LOOPBACK
        self.is_exposed = parts.scheme == "http" and not is_local
        self._token = token
        self._is_local = is_local

    def ask(self, path: str, body: IO[bytes] | None = None, size: int = 0) -> Any:
        return _json(self.fetch(path, _MAX_ANSWER_BYTES, body, size))

    def fetch(self, path: str, most: int, body: IO[bytes] | None = None, size: int = 0) -> bytes:
        headers = {"Accept-Encoding": "identity"}  # so that `most` limits what is unpacked too
        if self._token:
            headers["Authorization"] = f"Bearer {self._token}"
        if body:
            headers |= {"Content-Type": "application/zip", "Content-Length": str(size)}
        # httpx follows no redirect, which would carry the token to an address that was never given.
        # It is told to trust the system's certificates, which may include a university's own.
        client = partial(httpx.Client, verify=ssl.create_default_context(), timeout=_SILENCE_S)
        method, answer = "POST" if body else "GET", bytearray()
        try:
            with (
                client(trust_env=not self._is_local) as http,  # this machine needs no proxy
                http.stream(method, self.url + path, content=body, headers=headers) as response,
            ):
                for chunk in response.iter_raw():
                    answer += chunk
                    if len(answer) >= most:
                        break
        except (httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
            raise HostError(f"Can't reach {self.url}: {error}.") from None
        if not response.is_success:
            raise self._explained(response, bytes(answer))
        return bytes(answer[:most])

    def stranger(self) -> InputError:
        return InputError(f"{self.url} does not answer as a Spades Arena contest site does.")

    def _explained(self, refusal: httpx.Response, text: bytes) -> Exception:
        if refusal.status_code < 400:
            target = shorten(one_line(refusal.headers.get("Location", "another address")))
            unsent = ", and the token was not sent there" if self._token else ""
            return InputError(
                f"{self.url} redirects to {target}{unsent}. "
                "If that is the contest's site, give its address instead."
            )
        answer = _json(text)
        sentence = answer.get("error") if isinstance(answer, dict) else None
        if refusal.status_code >= 500:
            return HostError(sentence or f"{self.url} is in trouble: status {refusal.status_code}.")
        if refusal.status_code == 413 and not sentence:
            return InputError(f"The zip is too large for the proxy in front of {self.url}.")
        return InputError(f"The site refused it. {sentence}") if sentence else self.stranger()


def _json(answer: bytes) -> Any:
    try:
        return json.loads(answer)
    except (ValueError, RecursionError):
        return None
