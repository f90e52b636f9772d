"""What passes between a server and the process of a person's table."""

from pathlib import Path
from typing import Any, Literal

from msgspec import Struct

from arena.play.game import Invitation
from arena.views.html.pages import Pages


class TableJob(Struct, frozen=True):
    """To play a game and save it in `out`, or else to `review` the one there that has that id."""

    invitation: Invitation
    out: Path
    pages: Pages
    may_take_back: bool
    review: int | None = None


class Order(Struct, frozen=True):
    """From the browser. All but `again` and `review` answer the `turn` of that number."""

    do: Literal["move", "hint", "take_back", "resign", "again", "review"]
    turn: int = 0
    move: str | int | None = None


class News(Struct, frozen=True, omit_defaults=True):
    """`game` is all that the browser is sent of it. The last has the id that it was `saved`
    under and the page of its `replay`, or else the `trouble`."""

    game: dict[str, Any] | None = None
    warning: str | None = None
    trouble: str | None = None
    saved: int | None = None
    replay: str | None = None
