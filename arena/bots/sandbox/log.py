"""A program's log, in bounded memory: its head, its tail, and how much fell between."""

import re

from arena.text import set_in, shorten

# Enough for a start-up banner at one end and a long traceback at the other.
KEPT_BYTES = 8192

# Node and Java print the error first, and would push it out with a long stack.
_DEEP_FRAMES = re.compile(r"(?m)^((?:[ \t]+at .*\n){2})(?:[ \t]+at .*\n)+")
_BLANK = re.compile(r"(?m)^[ \t\r]*\n")
# A JVM repeats the options that the sandbox gives it, which the bot's author never wrote.
_JAVA_ECHO = re.compile(r"(?m)^Picked up JAVA_TOOL_OPTIONS.*\n")


class Log:
    def __init__(self) -> None:
        self._head = self._tail = b""
        self._size = 0

    def add(self, data: bytes) -> None:
        self._size += len(data)
        room = KEPT_BYTES - len(self._head)
        self._head += data[:room]
        self._tail = (self._tail + data[room:][-KEPT_BYTES:])[-KEPT_BYTES:]

    def text(self) -> str:
        dropped = self._size - len(self._head) - len(self._tail)
        gap = f"\n[{dropped:,} bytes left out]\n".encode() if dropped else b""
        return _JAVA_ECHO.sub("", (self._head + gap + self._tail).decode(errors="replace"))

    def last_lines(self, lines: int = 12) -> str:
        """Return the log's last lines, without blank ones and with deep stack traces cut short."""
        text = _BLANK.sub("", _DEEP_FRAMES.sub(r"\1", self.text()[-KEPT_BYTES:] + "\n"))
        return "\n".join(shorten(line, 300) for line in text.splitlines()[-lines:])

    def ending(self, lines: int = 12) -> str:
        return set_in(self.last_lines(lines))

    def take(self) -> str:
        text = self.text() if self._size else ""
        self._head = self._tail = b""
        self._size = 0
        return text
