"""A program's log, in bounded memory: its head, its tail, and how much fell between."""

# Enough for a start-up banner at one end and a long traceback at the other.
KEPT_BYTES = 8192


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
        return (self._head + gap + self._tail).decode(errors="replace")

    def ending(self, lines: int = 8) -> str:
        """The last lines, indented to follow a message."""
        last = self.text()[-200 * lines :].strip().splitlines()[-lines:]
        return "".join(f"\n    {line}" for line in last)

    def take(self) -> str:
        text = self.text() if self._size else ""
        self._head = self._tail = b""
        self._size = 0
        return text
