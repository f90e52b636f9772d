"""Markdown as HTML. Any HTML in it stays text, and a link can't run a script."""

import re
from functools import lru_cache
from itertools import pairwise

from markupsafe import Markup


@lru_cache(maxsize=4)
def from_markdown(text: str, with_ids: bool = False) -> Markup:
    """Return Markdown as HTML.

    `with_ids` gives headings the ids that GitHub does, which the docs' links rely on.
    """
    from markdown_it import MarkdownIt  # of the `server` extra, which `arena play` does without

    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    tokens = markdown.parse(text)
    for token, following in pairwise(tokens):
        if with_ids and token.type == "heading_open":
            token.attrSet("id", re.sub(r"[^\w -]", "", following.content.lower()).replace(" ", "-"))
    return Markup(markdown.renderer.render(tokens, markdown.options, {}))
