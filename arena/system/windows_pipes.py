"""Our ends of a program's pipes, which never block. Each has an event to wait on.

Trio's own pipes can be used only by a coroutine of the run that made them. A build is watched with
no trio at all, and a quick move is made without a coroutine.
"""

import msvcrt
import os
from asyncio.windows_utils import pipe
from contextlib import ExitStack

import pywintypes
import win32api
import win32event
import win32file
import winerror

# The same as a pipe holds on Linux.
_CAPACITY = 2**16
_CLOSED = (winerror.ERROR_BROKEN_PIPE, winerror.ERROR_NO_DATA, winerror.ERROR_PIPE_NOT_CONNECTED)


class _End:
    """Our end of a pipe, with at most one read or write under way. `event` is set whenever there is
    none."""

    def __init__(self, our_end: int, their_end: int, ours: ExitStack, theirs: ExitStack) -> None:
        self.their_end = msvcrt.open_osfhandle(their_end, 0)
        theirs.callback(os.close, self.their_end)
        self.is_open = True
        self._handle, self._overlapped = our_end, pywintypes.OVERLAPPED()
        self.event = self._overlapped.hEvent = win32event.CreateEvent(None, True, True, None)
        ours.callback(self.close)

    def is_ready(self) -> bool:
        return win32event.WaitForSingleObject(self.event, 0) == win32event.WAIT_OBJECT_0

    def close(self) -> None:
        if self.is_open:
            self.is_open = False
            win32api.CloseHandle(self._handle)
            # Closing cancels any read or write, whose buffer must live until Windows is done with
            # it.
            win32event.WaitForSingleObject(self.event, win32event.INFINITE)


class Writer(_End):
    def __init__(self, ours: ExitStack, theirs: ExitStack) -> None:
        their_end, our_end = pipe(overlapped=(False, True), bufsize=_CAPACITY)
        super().__init__(our_end, their_end, ours, theirs)

    def write(self, data: bytes) -> int | None:
        """Take all of `data`, or none of it if the last write still waits for room."""
        if not self.is_ready():
            return None
        self._data = data
        try:
            win32file.WriteFile(self._handle, data, self._overlapped)
        except pywintypes.error as error:
            win32event.SetEvent(self.event)
            raise BrokenPipeError if error.winerror in _CLOSED else as_os_error(error) from None
        return len(data)


class Reader(_End):
    """The end that we read. A read is always under way, unless bytes wait to be taken or the pipe
    has ended."""

    def __init__(self, ours: ExitStack, theirs: ExitStack) -> None:
        our_end, their_end = pipe(overlapped=(True, False), bufsize=_CAPACITY)
        super().__init__(our_end, their_end, ours, theirs)
        self._buffer = win32file.AllocateReadBuffer(_CAPACITY)
        self._unread, self._has_ended = b"", False
        self._begin()

    def read(self, size: int) -> bytes | None:
        """Return up to `size` bytes, None if there are none yet, or b"" at the end."""
        data = b""
        # The read under way ends at the program's first write. The next read gets all that came
        # since.
        while len(data) < size and not self._has_ended and self.is_ready():
            self._unread = self._unread or self._finish()
            room = size - len(data)
            data, self._unread = data + self._unread[:room], self._unread[room:]
            if not (self._unread or self._has_ended):
                self._begin()
        return data or (b"" if self._has_ended else None)

    def _begin(self) -> None:
        try:
            win32file.ReadFile(self._handle, self._buffer, self._overlapped)
        except pywintypes.error as error:
            self._end(error)

    def _finish(self) -> bytes:
        try:
            size = win32file.GetOverlappedResult(self._handle, self._overlapped, False)
        except pywintypes.error as error:
            # A read is cancelled when the thread that began it ends.
            if error.winerror != winerror.ERROR_OPERATION_ABORTED:
                self._end(error)
            return b""
        return bytes(self._buffer[:size])

    def _end(self, error: pywintypes.error) -> None:
        self._has_ended = True
        win32event.SetEvent(self.event)
        if error.winerror not in _CLOSED:
            raise as_os_error(error) from None


def as_os_error(error: pywintypes.error) -> OSError:
    return OSError(0, error.strerror.rstrip("."), None, error.winerror)
