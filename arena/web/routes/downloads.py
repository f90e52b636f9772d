"""The routes for what a contestant starts from: the rules, the protocol and the kits."""

import io
import re
from collections.abc import Container
from itertools import pairwise

from markdown_it import MarkdownIt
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

_SPELLINGS = {"javascript": "JavaScript", "typescript": "TypeScript", "cpp": "C++"}
KIT_LABELS = {each: _SPELLINGS.get(each, each.capitalize()) for each in shipped.LANGUAGES}


def download_routes(tournament: Tournament, pages: Pages) -> list[Route]:
    clock, limits = asdict(tournament.clock), asdict(tournament.limits)
    games = {"format": tournament.format, "games": tournament.sets * tournament.layout.teams}
    settings = {
        "rules": games | asdict(rules_message(tournament.rules)),
        "protocol": {key: clock[key] for key in ("move_ms", "bank_ms", "startup_ms")}
        | {key: limits[key] for key in ("faults_allowed", "memory_mb", "cores")},
    }
    routes = []
    for name, values in settings.items():
        text = _manual_page(name, settings)
        page = pages.render("manual.html", title=name.capitalize(), page=text, settings=values)
        routes.append(_fixed(f"/{name}.html", page.encode(), HTMLResponse.media_type))
    return routes + [
        _fixed(f"/kits/{language}.zip", _kit(language), "application/zip")
        for language in shipped.LANGUAGES
    ]


def _fixed(path: str, content: bytes, media_type: str | None) -> Route:
    return Route(path, lambda _: Response(content, media_type=media_type))


def _kit(language: str) -> bytes:
    files = {f"{language}-bot/{name}": path for name, path in kit_files(language).items()}
    pack(Files(files), zipped := io.BytesIO())
    return zipped.getvalue()


def _manual_page(name: str, served: Container[str]) -> Markup:
    """A page of docs/. A link to one that the site does not serve is left as its words."""

    def relink(link: re.Match[str]) -> str:
        words, page, fragment = link.groups("")
        return f"[{words}]({page}.html{fragment})" if page in served else words

    text = (shipped.DOCS / f"{name}.md").read_text(encoding="utf-8")
    text = re.sub(r"\[([^\]]+)\]\(([\w./-]+)\.md(#[\w-]+)?\)", relink, text)
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    tokens = markdown.parse(text)
    for token, following in pairwise(tokens):
        if token.type == "heading_open":  # the ids that GitHub gives, which the links rely on
            token.attrSet("id", re.sub(r"[^\w -]", "", following.content.lower()).replace(" ", "-"))
    return Markup(markdown.renderer.render(tokens, markdown.options, {}))
