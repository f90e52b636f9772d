"""What the arena refuses. These are here so that the rules can raise them, and import nothing."""


class ArenaError(Exception):
    """Every error that the arena raises on purpose is one of these."""


class InputError(ArenaError):
    """The user gave us something wrong. The message says what to change. Exit status 2.

    `for_host` is advice that only someone at this machine can follow. Either text may be an
    `options.Message`, and `str(error)` is always plain text."""

    def __init__(self, cause: str, for_host: str = "") -> None:
        super().__init__(cause)
        self.cause, self.for_host = cause, for_host

    def __str__(self) -> str:
        return f"{self.cause} {self.for_host}" if self.for_host else str(self.cause)


class IllegalMove(InputError, ValueError):
    """Says why. Nothing has changed."""


class NoDealFits(InputError):
    """The cards that a seat can't see can't be dealt as its request says."""


class Clash(InputError, ValueError):
    """Two options that can't both hold."""


class WrongValue(InputError, ValueError):
    """`wanted` follows "it must be"."""

    def __init__(self, key: str, value: object, wanted: str) -> None:
        super().__init__(f"`{key}` must be {wanted}, not {value!r:.80}.")
        self.key, self.value, self.wanted = key, value, wanted

    def __reduce__(self) -> tuple[object, ...]:
        return WrongValue, (self.key, self.value, self.wanted)
