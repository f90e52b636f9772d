"""Messages that advise an option, which a command spells `--fresh` and a call `fresh=True`.

    raise InputError(Message("Use ", Option("fresh"), " to start over."))

Only an `Option` is ever spelt another way, so the words of a bot or a user stay as they are.
"""

from collections.abc import Iterable
from typing import NamedTuple, Self

from arena.spades.errors import InputError


class Option(NamedTuple):
    """An option that a message advises.

    `name` is the library's keyword. A `value` of None means that the user must choose one.
    """

    name: str
    value: str | bool | None = True

    def as_flag(self) -> str:
        flag = f"--{self.name.replace('_', '-')}"
        return f"{flag} {self.value}" if isinstance(self.value, str) else flag

    def as_argument(self) -> str:
        if isinstance(self.value, str):
            return f'{self.name}="{self.value}"'
        return f"{self.name}={'' if self.value is None else self.value}"


Parts = tuple[str | Option, ...]


class Message(str):
    """A message as the command line words it, which remembers the parts that it was made of.

    An f-string or `str()` gives the text alone, which is what results files and the site keep. To
    keep the options, make the message a part of another `Message`, pickle it, or give msgspec its
    `parts`.
    """

    parts: Parts

    def __new__(cls, *parts: str | Option) -> Self:
        text = "".join(part.as_flag() if isinstance(part, Option) else part for part in parts)
        message = super().__new__(cls, text)
        nested = (part.parts if isinstance(part, Message) else [part] for part in parts)
        message.parts = tuple(piece for group in nested for piece in group)
        return message


def joined(separator: str, texts: Iterable[str]) -> Message:
    """Join the texts that are not empty, and keep their options."""
    return Message(*[part for text in texts if text for part in (separator, text)][1:])


def message_of(error: InputError) -> Message:
    """Return `str(error)` with its options kept."""
    return joined(" ", [error.cause, error.for_host])


def for_a_caller(text: str) -> str:
    """Return the text with its options spelt as the library's arguments."""
    parts = Message(text).parts
    return "".join(part.as_argument() if isinstance(part, Option) else part for part in parts)
