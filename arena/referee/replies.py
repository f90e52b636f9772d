"""Reading replies out of a bot's output, as forgivingly as the protocol allows. No I/O."""

import json
import re
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any, Literal

import msgspec

from arena.records.fault import Cause
from arena.records.values import LARGEST, Outcomes, Values
from arena.referee.faults import Asked, BotFault
from arena.spades.decisions import MOVE_CODES, Move
from arena.text import shorten
from protocol.limits import MAX_LINE_BYTES, MAX_OUTPUT_BYTES
from protocol.messages import Reply

# Whole blocks are searched at once, so a million blank lines cost no Python loop.
_REPLY_LINE = re.compile(rb"^(?:\xef\xbb\xbf|[ \t\r])*+(\{[^\n]*?move[^\n]*)\n", re.MULTILINE)

# Listing the moves makes the decoder return our own strings, which compare by identity and are
# already hashed.
_KnownMove = Literal.__getitem__(tuple(MOVE_CODES))
_PlainReply: Any = msgspec.defstruct(
    "PlainReply",
    [("move", _KnownMove), ("values", None, None), ("outcomes", None, None)],
    bases=(Reply,),
    forbid_unknown_fields=True,
)
_decode_plain: Callable[[bytes], Reply] = msgspec.json.Decoder(_PlainReply).decode
# The move for each usual ending of a reply with no note. An ending is all that follows the id.
_ENDINGS = {
    f'{gap}"move":{gap}{json.dumps(move)}}}\n'.encode(): move
    for move in MOVE_CODES
    for gap in ("", " ")
}


class Flood(Exception):
    def __init__(self, cause: Cause) -> None:
        super().__init__(cause)
        self.cause: Cause = cause


class Lines:
    """A bot's output, sorted into replies, which wait in order, and chatter, which is logged."""

    def __init__(self, log: Callable[[bytes], None]) -> None:
        self.replies: deque[bytes] = deque()
        self.partial = b""
        self.last_chatter = b""
        self._log = log
        self._received = 0

    def next_request(self) -> None:
        self.last_chatter = b""
        self._received = 0

    def feed(self, data: bytes) -> None:
        """Sort more output. Raises `Flood` if a line is too long, or there is too much output.

        `data` is no longer than a line may be, so only the first line can be too long.
        """
        self._received += len(data)
        data = self.partial + data
        cut = data.rfind(b"\n") + 1
        if (data.find(b"\n") if cut else len(data)) > MAX_LINE_BYTES:
            self.partial = b""
            raise Flood("long_line")
        self.partial = data[cut:]
        for index, piece in enumerate(_REPLY_LINE.split(data[:cut])):
            if index % 2:
                self.replies.append(piece.rstrip())
            elif piece:
                self._log(piece)
                self.last_chatter = piece.rstrip().rpartition(b"\n")[2] or self.last_chatter
        if self._received > MAX_OUTPUT_BYTES:
            raise Flood("much_output")

    def last_words(self) -> str | None:
        """Return the last thing that the bot printed which was not a reply, if there is any."""
        return _quote(self.partial.strip() or self.last_chatter) or None


def bare_move(output: bytes, request: Asked) -> Move | None:
    """Return the move of a legal reply that is spelt in one of the two usual ways, or else None.
    This is the fastest path."""
    start, _, ending = output.partition(b",")
    if start == b'{"id":%d' % request.id or start == b'{"id": %d' % request.id:
        move = _ENDINGS.get(ending)
        if move in request.legal:
            return move
    return None


def plain_reply(output: bytes, request: Asked) -> Reply | None:
    """Return the reply if the output is one plain, legal reply on a line of its own, or else None.

    This is a short cut: `Lines` and `read_reply` would accept whatever it accepts.
    """
    try:
        reply = _decode_plain(output)
    except (ValueError, msgspec.DecodeError):
        return None
    is_right = reply.id == request.id and reply.move in request.legal
    # It must have one newline (10), at the end, and no backslash (92), which could disguise `move`.
    return reply if is_right and output.find(10) == len(output) - 1 and 92 not in output else None


def read_reply(line: bytes, request: Asked) -> Reply | None:
    """Return the legal reply in `line`, or None if it answers an earlier request.

    Raises `BotFault` if the reply is malformed or its move is illegal.
    """

    def malformed(cause: Cause) -> BotFault:
        return BotFault("malformed", cause, request, _quote(line))

    try:
        fields = json.loads(line.decode())
    except UnicodeDecodeError:
        raise malformed("not_utf8") from None
    except RecursionError:
        raise malformed("too_deep") from None
    except ValueError:
        raise malformed("not_json") from None

    reply_id = _whole(fields.get("id"))
    if type(reply_id) is not int:
        raise malformed("no_id")
    if not 0 <= reply_id <= request.id:
        raise malformed("unknown_id")
    if reply_id < request.id:
        return None
    if "move" not in fields:
        raise malformed("no_move")

    move = _whole(fields["move"])
    if not isinstance(move, str | int) or isinstance(move, bool) or move not in request.legal:
        raise BotFault("illegal", "illegal_move", request, _quote(line), move=spelt(move))
    note = fields.get("note")
    note = _encodable(str(note)) if isinstance(note, str | int | float) else None
    values = _values(fields.get("values"), request.legal)
    outcomes = _outcomes(fields.get("outcomes"), request.legal)
    return Reply(reply_id, move, note, values or None, outcomes or None)


def _values(given: object, legal: Sequence[Move]) -> Values:
    return _numbers(_by_move(given, legal))


def _outcomes(given: object, legal: Sequence[Move]) -> Outcomes:
    by_move = _by_move(given, legal)
    return {
        move: _numbers(outcome) for move, outcome in by_move.items() if isinstance(outcome, dict)
    }


def _by_move(given: object, legal: Sequence[Move]) -> dict[str, Any]:
    """Return what a field says of the legal moves. Anything else in it is passed over, as is any
    field that we don't know."""
    if isinstance(given, list) and len(given) == len(legal):
        return dict(zip(map(str, legal), given, strict=True))
    if isinstance(given, dict):
        return {name: given[name] for name in map(str, legal) if name in given}
    return {}


def _numbers(given: dict[str, Any]) -> dict[str, float]:
    return {
        name: float(value)
        for name, value in given.items()
        if type(value) in (int, float) and abs(value) < LARGEST
    }


def spelt(move: object) -> str:
    """Return an illegal move as short JSON text, for its fault to quote."""
    is_json = move is None or isinstance(move, str | int | float)
    empty: object = [] if isinstance(move, list | tuple) else {}  # it may be too deep to print
    return _encodable(shorten(json.dumps(move if is_json else empty, ensure_ascii=False), 60))


def _quote(line: bytes) -> str:
    return shorten(line[:1000].decode(errors="backslashreplace").strip())


def _whole(value: object) -> object:
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _encodable(text: str) -> str:
    """Return the text with `?` for each lone surrogate, which JSON can spell and UTF-8 can't."""
    return text.encode(errors="replace").decode()
