"""Reading replies out of a bot's output, as forgivingly as the protocol allows. No I/O."""

import json
import re
from collections import deque
from collections.abc import Callable

from arena.referee.player import BotFault
from arena.spades.decisions import moment, why_illegal
from arena.text import shorten
from protocol.limits import MAX_LINE_BYTES, MAX_OUTPUT_BYTES
from protocol.messages import Hello, Reply, Request

# Whole blocks are searched at once, so a million blank lines cost no Python loop.
_REPLY_LINE = re.compile(rb"^(?:\xef\xbb\xbf|[ \t\r])*+(\{[^\n]*?move[^\n]*)\n", re.MULTILINE)


class Flood(Exception):
    pass


class Lines:
    """Sorts output into replies, which wait in order, and chatter, which goes to the log."""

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
        """`data` is no longer than a line may be, so only the first line can be too long."""
        self._received += len(data)
        data = self.partial + data
        cut = data.rfind(b"\n") + 1
        if (data.find(b"\n") if cut else len(data)) > MAX_LINE_BYTES:
            self.partial = b""
            raise Flood(f"a line of over {MAX_LINE_BYTES // 1024} KiB")
        self.partial = data[cut:]
        for index, piece in enumerate(_REPLY_LINE.split(data[:cut])):
            if index % 2:
                self.replies.append(piece.rstrip())
            elif piece:
                self._log(piece)
                self.last_chatter = piece.rstrip().rpartition(b"\n")[2] or self.last_chatter
        if self._received > MAX_OUTPUT_BYTES:
            raise Flood(f"over {MAX_OUTPUT_BYTES // 2**20} MiB")


def quote(line: bytes) -> str:
    return shorten(line[:1000].decode(errors="backslashreplace").strip())


def example(request: Request | Hello) -> str:
    return json.dumps({"id": request.id, "move": request.legal[0]}, separators=(",", ":"))


def read_reply(line: bytes, request: Request | Hello) -> Reply | None:
    """The legal reply that `line` holds, or None if it is stale."""

    def malformed(reason: str) -> BotFault:
        problem = (
            f"sent `{quote(line)}` {moment(request)}, which {reason}. "
            f"A reply looks like {example(request)}."
        )
        return BotFault("malformed", problem, request, quote(line))

    try:
        fields = json.loads(line.decode())
    except UnicodeDecodeError:
        raise malformed("is not UTF-8") from None
    except RecursionError:
        raise malformed("is nested too deeply") from None
    except ValueError:
        quotes = ": JSON needs double quotes" if line.startswith(b"{'") else ""
        raise malformed(f"is not JSON{quotes}") from None

    reply_id = _whole(fields.get("id"))
    if type(reply_id) is not int:
        raise malformed("has no number as its `id`")
    if not 0 <= reply_id <= request.id:
        raise malformed(f"has an `id` that was never sent: this request's is {request.id}")
    if reply_id < request.id:
        return None
    if "move" not in fields:
        raise malformed("has no `move`")

    move = _whole(fields["move"])
    if isinstance(move, list | dict):
        move = [] if isinstance(move, list) else {}  # it may be too deep to print
    if not isinstance(move, str | int) or isinstance(move, bool) or move not in request.legal:
        raise BotFault(
            "illegal", _encodable(why_illegal(request, move)) + ".", request, quote(line)
        )
    note = fields.get("note")
    return Reply(
        reply_id, move, _encodable(str(note)) if isinstance(note, str | int | float) else None
    )


def _whole(value: object) -> object:
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _encodable(text: str) -> str:
    """JSON can spell half of a surrogate pair, which UTF-8 can't."""
    return text.encode(errors="replace").decode()
