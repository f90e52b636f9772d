"""What the rules refuse."""


class SpadesError(ValueError):
    """An argument that the rules can make no sense of."""


class IllegalMove(SpadesError):
    """Says why. The state is as it was."""


class WrongOption(SpadesError):
    """`wanted` follows "it must be"."""

    def __init__(self, key: str, value: object, wanted: str) -> None:
        super().__init__(key, value, wanted)
        self.key, self.value, self.wanted = key, value, wanted

    def __str__(self) -> str:
        return f"`{self.key}` must be {self.wanted}, not {self.value!r:.60}."
