"""The options of the game, what each may be, and the named sets of them."""

import dataclasses
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Literal, NamedTuple

from arena.spades.errors import InputError, WrongValue
from arena.spades.layout import LAYOUTS, Layout

# Weak bots can lose points for ever. A game is one record, which must fit in memory.
MAX_HANDS = 10_000
MAX_POINTS = 1_000_000
_MAX_SECONDS = 7 * 24 * 3600

_NEVER_OFF = object()


class Option(NamedTuple):
    """One of `choices`, or else a number in a range. `off` is what `false` stands for."""

    low: int = 0
    high: int = MAX_POINTS
    off: object = None
    choices: tuple[Any, ...] = ()
    is_whole: bool = True

    def allows(self, value: object) -> bool:
        if value is None:
            return self.off is None
        if self.choices:
            return any(type(value) is type(each) and value == each for each in self.choices)
        if self.is_whole:
            return type(value) is int and self.low <= value <= self.high
        return (type(value) is int or type(value) is float) and self.low < value <= self.high

    @property
    def wanted(self) -> str:
        if self.choices:
            *rest, last = (f'"{c}"' if isinstance(c, str) else str(c) for c in self.choices)
            return f"{', '.join(rest)} or {last}"
        if self.is_whole:
            return f"a whole number from {self.low:,} to {self.high:,}"
        return f"a number above {self.low:,} and up to {self.high:,}"


OPTIONS = {
    "players": Option(choices=tuple(LAYOUTS), off=_NEVER_OFF),
    "target": Option(1),
    "max_hands": Option(1, MAX_HANDS, off=_NEVER_OFF),
    "time_limit_s": Option(0, _MAX_SECONDS, is_whole=False),
    "mercy": Option(-MAX_POINTS),
    "nil": Option(off=0),
    "double_nil": Option(),
    "failed_nil_tricks": Option(choices=("count", "bags"), off=_NEVER_OFF),
    "bag_limit": Option(1),
    "bag_penalty": Option(off=0),
    "blind_nil": Option(1),
    "blind_nil_behind": Option(off=0),
}


@dataclass(frozen=True, slots=True)
class Rules:
    """None is off. Results files hold these by name, so a new one needs a default that is off."""

    players: int = 4
    target: int | None = 500
    max_hands: int = 100
    time_limit_s: int | float | None = None
    mercy: int | None = None
    nil: int = 100
    double_nil: int | None = 400
    failed_nil_tricks: Literal["count", "bags"] = "count"
    bag_limit: int | None = None
    bag_penalty: int = 100
    blind_nil: int | None = None
    blind_nil_behind: int = 100

    def __post_init__(self) -> None:
        for key, option in OPTIONS.items():
            if not option.allows(value := getattr(self, key)):
                raise WrongValue(key, value, option.wanted)
        if self.mercy is not None and self.target is not None and self.mercy >= self.target:
            raise WrongValue("mercy", self.mercy, "a score below the target, such as -200")

    @staticmethod
    def preset(name: str = "classic", /, **options: Any) -> "Rules":
        """A named set of rules, with any options changed."""
        if not (isinstance(name, str) and name in PRESETS):
            raise WrongValue("preset", name, Option(choices=tuple(PRESETS)).wanted)
        return PRESETS[name].replace(**options)

    @staticmethod
    def of(rules: "RulesLike", /, **options: Any) -> "Rules":
        """From any of the forms in which rules are taken, with any options changed."""
        if isinstance(rules, Mapping):
            given = {str(key): value for key, value in rules.items()}
            rules = Rules.preset(given.pop("preset", "classic"), **given)
        elif isinstance(rules, str):
            rules = Rules.preset(rules)
        elif not isinstance(rules, Rules):
            raise WrongValue("rules", rules, "a Rules, a preset's name or the dict in `game_start`")
        return rules.replace(**options) if options else rules

    def replace(self, **options: Any) -> "Rules":
        """The same rules but for these options. False or None switches one off."""
        for key, value in options.items():
            if key not in OPTIONS:
                raise InputError(f"There is no option `{key}`. They are {', '.join(OPTIONS)}.")
            if isinstance(value, Integral) and not isinstance(value, int):  # numpy's
                options[key] = int(value)
            if (value is False or value is None) and OPTIONS[key].off is not _NEVER_OFF:
                options[key] = OPTIONS[key].off
        if options.get("nil") == 0:
            options.setdefault("double_nil", None)
        return dataclasses.replace(self, **options)

    @property
    def layout(self) -> Layout:
        return LAYOUTS[self.players]

    # So that a function written for the dict in `game_start` can be given these.
    def __getitem__(self, key: str) -> Any:
        if key not in OPTIONS:
            raise KeyError(key)
        return getattr(self, key)

    def __iter__(self) -> Iterator[str]:
        return iter(OPTIONS)

    def keys(self) -> Iterable[str]:
        return OPTIONS.keys()

    def values(self) -> Iterable[Any]:
        return dict(self).values()

    def items(self) -> Iterable[tuple[str, Any]]:
        return dict(self).items()

    def __len__(self) -> int:
        return len(OPTIONS)

    def get(self, key: str, default: Any = None) -> Any:
        return self[key] if key in OPTIONS else default


RulesLike = Rules | str | Mapping[str, Any]

CLASSIC = Rules()
STANDARD = Rules(double_nil=None, failed_nil_tricks="bags", bag_limit=10)
PRESETS = {"classic": CLASSIC, "standard": STANDARD}
