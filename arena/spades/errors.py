"""The errors for bad input. They are here so that the rules need no import to raise them."""


class ArenaError(Exception):
    """The base class of every error that the arena raises on purpose."""


class InputError(ArenaError):
    """An error in what the user gave us. The message says what to change. Exit status 2.

    `for_host` is advice that only someone at this machine can follow. Either text may be an
    `options.Message`, and `str(error)` is always plain text.
    """

    def __init__(self, cause: str, for_host: str = "") -> None:
        super().__init__(cause)
        self.cause, self.for_host = cause, for_host

    def __str__(self) -> str:
        return f"{self.cause} {self.for_host}" if self.for_host else str(self.cause)


class IllegalMove(InputError, ValueError):
    """A move that the rules don't allow. The message says why, and the state is unchanged."""


class NoDealFits(InputError):
    """A request that no deal of the hidden cards agrees with."""


class Clash(InputError, ValueError):
    """Two options that can't both hold."""


class WrongValue(InputError, ValueError):
    """A value that its option or argument can't take. `wanted` completes "`key` must be ..."."""

    def __init__(self, key: str, value: object, wanted: str) -> None:
        super().__init__(f"`{key}` must be {wanted}, not {value!r:.80}.")
        self.key, self.value, self.wanted = key, value, wanted

    def __reduce__(self) -> tuple[object, ...]:
        return WrongValue, (self.key, self.value, self.wanted)
