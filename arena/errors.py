"""The two errors that make a command fail. A bot's fault is neither: it is a result."""

from arena.spades.errors import ArenaError as ArenaError
from arena.spades.errors import InputError as InputError


class HostError(ArenaError):
    """A failure of the machine. It is never scored against a bot. The exit status is 1."""


def cannot_start(what: str, error: OSError) -> HostError:
    is_limit = isinstance(error, BlockingIOError)
    cause = "the limit on processes has been reached" if is_limit else error.strerror
    return HostError(f"Can't start {what}: {cause}.")
