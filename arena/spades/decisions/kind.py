"""The base class of every kind of decision."""

import json
from collections.abc import Mapping
from typing import Any, ClassVar

from arena.spades.rules import Rules

Move = str | int
Request = dict[str, Any]


class Kind:
    tag = ""
    """The request's `type`."""
    codes: ClassVar[Mapping[Any, int]] = {}
    """A byte for each move. These are on disk, so they may never change."""
    unit = ""
    """The word for one such decision, if a seat makes several in a hand."""
    is_rare = False
    """Whether the usual game never asks for it."""

    def __reduce__(self) -> str:
        """Pickle a kind as the name of its one instance, since kinds are compared by identity."""
        return self.tag.upper()

    def most(self, rules: Rules) -> int:
        """Return the most decisions of this kind that a seat can have in one hand."""
        return 1

    def is_asked(self, rules: Rules) -> bool:
        return True

    def number(self, request: Request) -> int:
        """Count the seat's decisions of this kind in the hand, up to and including this one."""
        return 1

    def default(self, request: Request) -> Move:
        """Return the move that the referee makes for a seat whose fault is allowed."""
        move: Move = request["legal"][0]
        return move

    def made_in(self, hand: Mapping[str, Any], request: Request) -> Move | None:
        """Return the move that an exported hand shows for this request, if it goes that far."""
        raise NotImplementedError

    def moment(self, request: Request) -> str:
        """Say when the decision is made, for an error's message."""
        if self.unit:
            return f"in hand {request['hand_number']}, {self.unit} {self.number(request)}"
        return f"at `{request['type']}`"

    def why_not(self, request: Request, move: object, holder: str = "it holds") -> str:
        """Explain why a move is not in `legal`."""
        return f"the move must be {choices_of(request)}"


def choices_of(request: Request) -> str:
    *rest, last = map(json.dumps, request["legal"])
    return f"{', '.join(rest)} or {last}" if rest else last
