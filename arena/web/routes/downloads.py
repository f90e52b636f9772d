"""The routes for what a contestant starts from: the rules, the protocol and the kits."""

import io
import re
from typing import Any

from markupsafe import Markup
from msgspec.structs import asdict
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from arena import shipped
from arena.bots.kits import kit_files
from arena.bots.source.archives import pack
from arena.bots.source.files import Files
from arena.records.messages import rules_message
from arena.tournament.config.settings import Tournament
from arena.views.html.pages import Pages
from arena.views.rules import format_text
from arena.web.markdown import from_markdown

_SPELLINGS = {"javascript": "JavaScript", "typescript": "TypeScript", "cpp": "C++", "csharp": "C#"}
KIT_LABELS = {each: _SPELLINGS.get(each, each.capitalize()) for each in shipped.LANGUAGES}


def download_routes(tournament: Tournament, pages: Pages) -> list[Route]:
    clock, limits = asdict(tournament.clock), asdict(tournament.limits)
    games: dict[str, Any] = {"format": tournament.format}
    games["games"] = tournament.sets * tournament.layout.teams
    rules = pages.render(
        "rules.html",
        title="Rules",
        rules=tournament.rules,
        how=format_text(tournament.format, games["games"], tournament.house),
        settings=games | asdict(rules_message(tournament.rules)),
    )
    protocol = pages.render(
        "manual.html",
        title="Protocol",
        page=_protocol_page(),
        settings={key: clock[key] for key in ("move_ms", "bank_ms", "startup_ms")}
        | {key: limits[key] for key in ("faults_allowed", "memory_mb", "cores")},
    )
    return [
        _fixed("/rules.html", rules.encode(), HTMLResponse.media_type),
        _fixed("/protocol.html", protocol.encode(), HTMLResponse.media_type),
        *(_fixed(f"/kits/{each}.zip", _kit(each), "application/zip") for each in shipped.LANGUAGES),
    ]


def _fixed(path: str, content: bytes, media_type: str | None) -> Route:
    return Route(path, lambda _: Response(content, media_type=media_type))


def _kit(language: str) -> bytes:
    files = {f"{language}-bot/{name}": path for name, path in kit_files(language).items()}
    pack(Files(files), zipped := io.BytesIO())
    return zipped.getvalue()


def _protocol_page() -> Markup:
    """A link to a page of the docs that the site does not serve is left as its words."""

    def relink(link: re.Match[str]) -> str:
        words, page, fragment = link.groups("")
        return f"[{words}](rules.html{fragment})" if page == "rules" else words

    text = (shipped.DOCS / "protocol.md").read_text(encoding="utf-8")
    return from_markdown(re.sub(r"\[([^\]]+)\]\(([\w./-]+)\.md(#[\w-]+)?\)", relink, text), True)
