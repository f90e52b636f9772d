"""The parameters of a bot that `arena tune` may change, and how they are typed."""

import math
import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from arena.errors import InputError
from arena.ratings.clop import Axis
from arena.spades.errors import WrongValue
from arena.spades.rules import native
from arena.text import listing, shorten

Value = int | float | str
How = Literal["argument", "environment"]

# The fitted quadratic has a term for each pair of parameters, so there can't be many.
MAX_PARAMETERS, _MAX_CHOICES = 12, 20
_NUMBER = r"\s*([-+]?(?:\d{1,15}(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d{1,2})?)\s*"
_RANGE = re.compile(rf"{_NUMBER}(?::|\.\.){_NUMBER}(:\s*log\s*)?")
_FORMS = "depth=1:8, bold=0.0:1.0, rate=0.001:1:log or style=safe,wild"


class Parameter(NamedTuple):
    """A value to tune, with its `choices` or else its range.

    A range has only whole numbers if both of its ends are whole.
    """

    name: str
    how: How
    start: Value
    low: float = 0
    high: float = 0
    is_log: bool = False
    choices: tuple[Value, ...] = ()

    @property
    def is_whole(self) -> bool:
        return type(self.low) is type(self.high) is int

    @property
    def axis(self) -> Axis:
        steps = int(self.high - self.low + 1) if self.is_whole and not self.is_log else 0
        return Axis(len(self.choices), True) if self.choices else Axis(steps)

    def at(self, share: float) -> Value:
        """Return the value at this share of the way along the parameter's axis."""
        if levels := self.axis.levels:
            level = min(int(share * levels), levels - 1)
            return self.choices[level] if self.choices else int(self.low) + level
        low, high = self.low, self.high
        value = low * (high / low) ** share if self.is_log else low + (high - low) * share
        digits = 3 - math.floor(math.log10(value if self.is_log else high - low))
        if self.is_whole:
            return round(value)
        return min(high, max(low, round(float(value), digits))) + 0.0

    def words(self, value: Value) -> list[str]:
        """Return the command-line arguments that give the bot this value.

        A negative number is joined on with `=`, since by itself it could be taken for a flag.
        """
        flag = self.name if self.name.startswith("-") else f"--{self.name}"
        return [f"{flag}={value}"] if str(value).startswith("-") else [flag, str(value)]


def read_parameter(text: str, how: How) -> Parameter:
    """Parse `NAME=RANGE` or `NAME=RANGE@START`. Raise InputError if the text is neither."""
    name, _, rest = (part.strip() for part in text.partition("="))
    span, _, start = (part.strip() for part in rest.partition("@"))
    found, choices = _RANGE.fullmatch(span), [choice.strip() for choice in span.split(",")]
    if not (found or (len(choices) > 1 and all(choices))):
        raise InputError(f"`{shorten(text, 60)}` is not a name and a range, such as {_FORMS}.")
    if not found:
        return parameter(name, how, choices, start or None)
    given = re.fullmatch(_NUMBER, start)
    low, high = _number(found[1]), _number(found[2])
    span_given = (low, high, "log") if found[3] else (low, high)
    return parameter(name, how, span_given, _number(given[1]) if given else start or None)


def _number(text: str) -> float:
    return int(text) if re.fullmatch(r"[-+]?\d+", text) else float(text)


def parameter(name: str, how: How, span: object, start: object = None) -> Parameter:
    """Return a parameter, or raise InputError if its name, span or start is unfit.

    `span` is a list of choices, or a tuple of two ends and perhaps "log".
    """
    if not re.fullmatch(r"[A-Za-z_]\w*" if how == "environment" else r"[\w.-]+", str(name)):
        raise InputError(f"`{shorten(str(name), 60)}` can't be the name of a parameter.")
    start = native(start)
    span = _as_list_or_tuple(span)
    match span:
        case list():
            if not 1 < len(set(map(str, span))) == len(span) <= _MAX_CHOICES:
                raise InputError(f"{name} needs from 2 to {_MAX_CHOICES} different choices.")
            if start is not None and start not in span:
                raise InputError(f"{name} must start as {listing(span, 'or')}, not {start}.")
            first = span[0 if start is None else span.index(start)]
            return Parameter(name, how, first, choices=(*span,))
        case tuple((int() | float() as low, int() | float() as high, *log)) if log in ([], ["log"]):
            if not (0 if log else -math.inf) < low < high < math.inf:
                above = ", both above 0" if log else ""
                raise InputError(f"{name} must range from a lower number to a higher{above}.")
            found = Parameter(name, how, low, low, high, bool(log))
            if start is None:
                return found._replace(start=found.at(0.5))
            if not (isinstance(start, int | float) and low <= start <= high):
                raise InputError(f"{name} must start at a number from {low} to {high}.")
            if found.is_whole and not isinstance(start, int):
                found = found._replace(low=float(low), high=float(high))
            return found._replace(start=start)
    raise WrongValue(name, span, "two ends in a tuple, such as (1, 8), or choices in a list")


def _as_list_or_tuple(span: object) -> object:
    """Return choices as a list, and the ends of a range as a tuple.

    An array counts as choices, and so does a `range` that skips numbers.
    """
    if isinstance(span, range) and span.step == 1:
        return span.start, span.stop - 1
    if isinstance(span, list | range) or (isinstance(span, np.ndarray) and span.ndim == 1):
        return list(map(native, span))
    return tuple(map(native, span)) if isinstance(span, tuple) else span


def refuse_odd(parameters: Sequence[Parameter]) -> None:
    names = [given.name for given in parameters]
    if not 0 < len(names) <= MAX_PARAMETERS:
        raise InputError(f"Give from 1 to {MAX_PARAMETERS} parameters, such as {_FORMS}.")
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f"The parameter {twice[0]} is given twice.")
