"""What there is to say about a kind of decision. Its words are plain text, in which a card is
spelt as in the protocol."""

import json
from collections.abc import Iterable, Mapping
from typing import Any, ClassVar

from arena.spades.errors import IllegalMove
from arena.spades.rules import Rules

Move = str | int
Request = dict[str, Any]


class Kind:
    tag = ""
    """The request's `type`."""
    codes: ClassVar[Mapping[Any, int]] = {}
    """A byte for each move. These are on disk, so they may never change."""
    flag = ""
    """The option of `arena replay` that picks one out. The bid needs none."""
    flag_help = ""
    is_numbered = False
    """Whether a seat makes several in a hand, each named by `flag` and its number."""
    stage = 0
    """Where its steps come in `arena check`."""
    is_rare = False
    """Whether a bot that plays the usual game well may never have met one."""
    steps: ClassVar[Mapping[str, str]] = {}
    """Its steps in `arena check`, each with the likely fix for a bot that fails there."""
    words: ClassVar[Mapping[str, str]] = {}
    """What a person may type, and the move that each means."""

    def __reduce__(self) -> tuple[Any, ...]:
        """Kinds are compared by identity, so a pickled state must get the same one back."""
        return _known, (self.tag,)

    @property
    def plural(self) -> str:
        return f"{self.tag}s"

    def flags(self, request: Request) -> str:
        """Those of `arena replay` that pick this decision out."""
        which = f" --{self.flag}" * bool(self.flag) + f" {self.number(request)}" * self.is_numbered
        return f"--hand {request['hand_number']}{which} --seat {request['seat']}"

    def most(self, rules: Rules) -> int:
        """How many of a seat's seeds in each hand are set aside for this kind."""
        return 1

    def is_asked(self, rules: Rules) -> bool:
        return True

    def number(self, request: Request) -> int:
        """Which of the seat's decisions of this kind in the hand it is, from 1."""
        return 1

    def default(self, request: Request) -> Move:
        """What the referee does for a seat whose fault is allowed."""
        move: Move = request["legal"][0]
        return move

    def casual(self, request: Request) -> Move:
        """A move by the request's seed alone, of a sort that lets a game go on."""
        move: Move = request["legal"][request["seed"] % len(request["legal"])]
        return move

    def made_in(self, hand: Mapping[str, Any], request: Request) -> Move | None:
        """The move that an exported hand shows for this request, if it goes so far."""
        raise NotImplementedError

    def round(self, request: Request) -> str:
        """The row of a transcript that has one such decision for each seat."""
        return f"{self.flag} {self.number(request)}" if self.is_numbered else self.tag

    def heading(self, request: Request) -> str:
        """For the part of the hand that it is in."""
        return f"The {self.tag}"

    def moment(self, request: Request) -> str:
        if self.is_numbered:
            return f"in hand {request['hand_number']}, {self.round(request)}"
        return f"at `{request['type']}`"

    def deed(self, request: Request, move: Move, gained: Iterable[str] | None) -> str:
        """What the seat does. `gained` are the cards that it gets by it, or None for someone
        who can't see its hand."""
        raise NotImplementedError

    def why_not(self, request: Request, move: object, holder: str = "it holds") -> str:
        """Why a move is not in `legal`."""
        return f"the move must be {choices_of(request)}"

    def why_not_asked(self, rules: Rules, seat: int, hand: int) -> str:
        """Why a seat made no such decision in a hand that was played out."""
        return f"a hand has {self.most(rules)} {self.flag}s"

    def step(self, request: Request) -> str:
        """The one of `steps` that a good answer counts for."""
        return next(iter(self.steps))

    def prompt(self, request: Request) -> str:
        """For a person."""
        raise NotImplementedError

    def read(self, request: Request, typed: str) -> Move:
        """The move that a person means, in small letters. `IllegalMove` tells them what would."""
        if typed not in self.words:
            first, second = (str(move).partition("_")[0] for move in self.codes)
            raise IllegalMove(f"Type {first} or {second}, or just {first[0]} or {second[0]}.")
        return self.words[typed]


def choices_of(request: Request) -> str:
    *rest, last = map(json.dumps, request["legal"])
    return f"{', '.join(rest)} or {last}" if rest else last


def _known(tag: str) -> Kind:
    from arena.spades.decisions import KINDS

    return KINDS[tag]
