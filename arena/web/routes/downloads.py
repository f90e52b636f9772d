"""The routes for what a contestant starts from: the rules, the protocol and the kits."""

import io
import re
from pathlib import Path
from typing import Any

import msgspec
from markupsafe import Markup
from msgspec.structs import asdict
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from arena import shipped
from arena.bots.source.archives import pack
from arena.bots.source.credentials import drop_credentials
from arena.bots.source.files import Files, bot_files
from arena.records.messages import rules_message
from arena.tournament.config.settings import Tournament
from arena.views.html.pages import Pages
from arena.views.rules import format_text
from arena.web.markdown import from_markdown
from arena.web.terms import ADDED_FILES, TERMS, terms_of

_ZIP = "application/zip"
_SPELLINGS = {"javascript": "JavaScript", "typescript": "TypeScript", "cpp": "C++", "csharp": "C#"}


def kit_labels(tournament: Tournament) -> dict[str, str]:
    """Return the words on each kit's button, by the kit's name."""
    labels = {
        language: _SPELLINGS.get(language, language.capitalize()) for language in shipped.LANGUAGES
    }
    return {name: labels.get(name, name) for name in tournament.kits}


def download_routes(tournament: Tournament, pages: Pages) -> list[Route]:
    terms = terms_of(tournament)
    games: dict[str, Any] = {"format": tournament.format}
    games["games"] = tournament.sets * tournament.layout.teams
    rules = pages.render(
        "rules.html",
        title="Rules",
        rules=tournament.rules,
        terms=terms,
        how=format_text(tournament.format, games["games"], tournament.house),
        settings=games | asdict(rules_message(tournament.rules)),
    )
    protocol = pages.render(
        "manual.html",
        title="Protocol",
        page=_protocol_page(),
        settings=terms["clock"]
        | {key: terms["limits"][key] for key in ("faults_allowed", "memory_mb", "cores")},
    )
    kits = {name: _kit(name, folder) for name, folder in tournament.kits.items()}

    def kit(request: Request) -> Response:
        name = request.path_params["name"]
        if name not in kits:
            raise HTTPException(404)
        return Response(kits[name], media_type=_ZIP)

    return [
        _fixed("/rules.html", rules.encode(), HTMLResponse.media_type),
        _fixed("/protocol.html", protocol.encode(), HTMLResponse.media_type),
        _fixed(f"/{TERMS}", msgspec.json.encode(terms), "application/json"),
        _fixed(f"/{ADDED_FILES}", _zipped(Files(tournament.added_files)), _ZIP),
        Route("/kits/{name}.zip", kit),
    ]


def _fixed(path: str, content: bytes, media_type: str | None) -> Route:
    return Route(path, lambda _: Response(content, media_type=media_type))


def _kit(name: str, folder: Path) -> bytes:
    files = bot_files(folder)
    drop_credentials(files)
    wrapped = Files()
    wrapped.add(files, f"{name}-bot" if name in shipped.LANGUAGES else name)
    return _zipped(wrapped)


def _zipped(files: Files) -> bytes:
    zipped = io.BytesIO()
    pack(files, zipped)
    return zipped.getvalue()


def _protocol_page() -> Markup:
    """Return the docs' page on the protocol, as HTML.

    A link to a page of the docs that the site does not serve is left as its words.
    """

    def relink(link: re.Match[str]) -> str:
        words, page, fragment = link.groups("")
        return f"[{words}](rules.html{fragment})" if page == "rules" else words

    text = (shipped.DOCS / "protocol.md").read_text(encoding="utf-8")
    return from_markdown(re.sub(r"\[([^\]]+)\]\(([\w./-]+)\.md(#[\w-]+)?\)", relink, text), True)
