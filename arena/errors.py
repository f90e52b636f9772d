"""The two ways a command fails. A bot's fault is neither: it is a result."""

from arena.spades.errors import ArenaError as ArenaError
from arena.spades.errors import InputError as InputError


class HostError(ArenaError):
    """The machine let us down. It is never scored against a bot. Exit status 1."""


def cannot_start(what: str, error: OSError) -> HostError:
    is_limit = isinstance(error, BlockingIOError)
    cause = "the limit on processes has been reached" if is_limit else error.strerror
    return HostError(f"Can't start {what}: {cause}.")
