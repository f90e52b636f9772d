"""The two ways a command fails. A bot's fault is neither: it is a result."""


class InputError(Exception):
    """The user gave us something wrong. The message says what to change. Exit status 2.

    `for_host` is advice that only someone at this machine can follow."""

    def __init__(self, cause: str, for_host: str = "") -> None:
        super().__init__(cause, for_host)
        self.cause, self.for_host = cause, for_host

    def __str__(self) -> str:
        return f"{self.cause} {self.for_host}" if self.for_host else self.cause


class HostError(Exception):
    """The machine let us down. It is never scored against a bot. Exit status 1."""


def cannot_start(what: str, error: OSError) -> HostError:
    is_limit = isinstance(error, BlockingIOError)
    cause = "the limit on processes has been reached" if is_limit else error.strerror
    return HostError(f"Can't start {what}: {cause}.")
