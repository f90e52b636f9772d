"""The address of each page, from the top of a report or a site."""

import hashlib
import re
from functools import lru_cache

_PLAIN_NAME = re.compile("[a-z0-9][a-z0-9_-]{0,39}")

# A site's final numbers its games afresh, and a link to an earlier game must keep its meaning.
FINAL_GAMES = "final-"


@lru_cache(maxsize=4096)
def slug(name: str) -> str:
    """Return a file name that is safe anywhere, and unique even where case is ignored."""
    if _PLAIN_NAME.fullmatch(name):
        return name
    letters = re.sub("[^a-z0-9]+", "-", name.lower())[:30].strip("-") or "entrant"
    return f"{letters}.{hashlib.sha256(name.encode()).hexdigest()[:12]}"


def entrant_address(name: str, page: int = 1) -> str:
    return f"entrants/{slug(name)}{f'~{page}' if page > 1 else ''}.html"


def game_address(game_id: int, prefix: str = "") -> str:
    return f"games/{prefix}{game_id}.html"
