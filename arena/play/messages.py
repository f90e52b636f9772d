"""The messages between a server and the process of a person's table."""

from pathlib import Path
from typing import Any, Literal

from msgspec import Struct

from arena.play.game import Invitation
from arena.views.html.pages import Pages


class TableJob(Struct, frozen=True):
    """A table's job: to play a game and save it in `out`, or to review a game that is there.

    `review` is the id of the game to review, or None to play.
    """

    invitation: Invitation
    out: Path
    pages: Pages
    may_take_back: bool
    review: int | None = None


class Order(Struct, frozen=True):
    """An order from the browser. All but `again` and `review` answer the turn numbered `turn`."""

    do: Literal["move", "hint", "take_back", "resign", "again", "review"]
    turn: int = 0
    move: str | int | None = None


class News(Struct, frozen=True, omit_defaults=True):
    """A message from a table to the server.

    `game` is all that the browser is sent of the game. The last message has the id that the game
    was `saved` under and the page of its `replay`, or else the `trouble` that ended it.
    """

    game: dict[str, Any] | None = None
    warning: str | None = None
    trouble: str | None = None
    saved: int | None = None
    replay: str | None = None
