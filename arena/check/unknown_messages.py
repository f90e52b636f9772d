"""Messages as a later release might send them: with fields and notices that no bot knows."""

from functools import cache
from typing import Any, TypeVar, cast

from msgspec import Struct, defstruct
from msgspec.structs import asdict

from arena.records.record import Timing, Trail
from arena.referee.player import Player
from protocol.messages import Move, Notice, Request

Message = TypeVar("Message")

FIELD, NOTICE = "novelty", "announcement"
_VALUE: object = {"text": 'a "new" field, {with} [brackets]', "values": [1.5, -2, None, True, []]}


class _Announcement(Struct, tag=NOTICE):
    text: str = "A notice has no list of moves, and gets no answer."


@cache
def _widened(kind: type[Struct]) -> type[Struct]:
    tag = kind.__struct_config__.tag
    return defstruct(kind.__name__, [(FIELD, Any)], bases=(kind,), tag=tag, kw_only=True)


def _with_novelty(value: Message) -> Message:
    """A copy in which every object, however deep, has one more field."""
    if isinstance(value, list):
        return cast(Message, [_with_novelty(each) for each in value])
    if not isinstance(value, Struct):
        return value
    fields = {name: _with_novelty(each) for name, each in asdict(value).items()}
    return cast(Message, _widened(type(value))(**fields, **{FIELD: _VALUE}))


class FromTheFuture:
    """Stands between the table and a player whose process has started."""

    def __init__(self, player: Player) -> None:
        self.name = player.name
        self.thinking_s = 0.0
        self._player = player

    def tell(self, notice: Notice) -> None:
        self._player.tell(_with_novelty(notice))

    async def ask(self, request: Request) -> Move:
        self._player.tell(cast(Notice, _Announcement()))
        return await self._player.ask(_with_novelty(request))

    def report(self) -> tuple[Timing, Trail]:
        return self._player.report()
