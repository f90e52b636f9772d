"""The options of the game, what each may be, and the named sets of them."""

import dataclasses
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from arena.spades.deck import CARDS
from arena.spades.errors import Clash, InputError, WrongValue
from arena.spades.layout import LAYOUTS, Layout, layout_of

# Weak bots can lose points for ever. A game is one record, which must fit in memory.
MAX_HANDS = 10_000
MAX_POINTS = 1_000_000
_MAX_SECONDS = 7 * 24 * 3600

_NEVER_OFF = object()


def spelt(value: object) -> str:
    """Return a value as a tournament file spells it."""
    return (
        f'"{value}"' if isinstance(value, str) else str(False if value is None else value).lower()
    )


def native(value: Any) -> Any:
    """Return a numpy scalar as Python's own type. Anything else is returned as it is."""
    return value.item() if getattr(value, "shape", None) == () else value


class Option(NamedTuple):
    """The values that an option allows: one of `choices`, or else a number in a range.

    `off` is the value that `false` stands for.
    """

    low: int = 0
    high: int = MAX_POINTS
    off: object = None
    choices: tuple[Any, ...] = ()
    is_whole: bool = True

    def allows(self, value: object) -> bool:
        if value is None:
            return self.off is None
        if self.choices:
            return any(type(value) is type(choice) and value == choice for choice in self.choices)
        if self.is_whole:
            return type(value) is int and self.low <= value <= self.high
        return (type(value) is int or type(value) is float) and self.low < value <= self.high

    @property
    def wanted(self) -> str:
        if self.choices:
            *rest, last = map(spelt, self.choices)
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
    "jokers": Option(choices=(True, False), off=False),
    "deuces": Option(choices=("spades", "both")),
    "bidding": Option(choices=("free", "mirror", "whiz", "suicide"), off="free"),
    "min_team_bid": Option(1, 13),
    "ten_for_200": Option(choices=(True, False), off=False),
    "nil_pass": Option(1, 4),
    "blind_nil_pass": Option(1, 4),
    "break_spades": Option(choices=(True, False), off=False),
    "allow_nil": Option(choices=(True, False), off=False),
}
# The options that a bot written for the first release has never met.
HOUSE_RULES = tuple(OPTIONS)[tuple(OPTIONS).index("jokers") :]


@dataclass(frozen=True, slots=True)
class Rules(Mapping[str, Any]):
    """The options of a game. None means that an option is off.

    Results files store the options by name, so a new option's default must change no game. Raise
    WrongValue for a value out of range, and Clash for two options that don't go together.
    """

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
    jokers: bool = False
    deuces: Literal["spades", "both"] | None = None
    bidding: Literal["free", "mirror", "whiz", "suicide"] = "free"
    min_team_bid: int | None = None
    ten_for_200: bool = False
    nil_pass: int | None = None
    blind_nil_pass: int | None = None
    break_spades: bool = True
    allow_nil: bool = True

    def __post_init__(self) -> None:
        for key, option in OPTIONS.items():
            if not option.allows(value := getattr(self, key)):
                raise WrongValue(key, value, option.wanted)
        if self.mercy is not None and self.target is not None and self.mercy >= self.target:
            raise WrongValue("mercy", self.mercy, "a score below the target, such as -200")
        for one, other, why in self._clashes():
            both = (f"`{key} = {spelt(self[key])}`" for key in (one, other))
            raise Clash(f"{' and '.join(both)} don't go together: {why}.")

    def _clashes(self) -> Iterator[tuple[str, str, str]]:
        is_alone = LAYOUTS[self.players].team_size == 1
        for key in ("jokers", "deuces"):
            if self[key] and self.players > 4:
                yield key, "players", "that deck is for tables of 2, 3 and 4"
        for key in ("nil_pass", "blind_nil_pass"):
            if self[key] and is_alone:
                yield key, "players", "there is no partner to pass to"
        if self.bidding == "suicide" and is_alone:
            yield "bidding", "players", "there is no partner to bid the nil"
        if self.bidding in ("mirror", "whiz") and self.min_team_bid:
            yield "bidding", "min_team_bid", "a bid is fixed by the spades held, and may fall short"
        if self.bidding == "mirror" and self.blind_nil:
            yield "bidding", "blind_nil", "only a hand with no spade may bid nil"
        if self.min_team_bid and self.blind_nil and is_alone:
            yield "min_team_bid", "blind_nil", "a player alone could never bid nil"
        if self.blind_nil_pass and not self.blind_nil:
            yield "blind_nil_pass", "blind_nil", "nobody can bid blind"
        for key in ("blind_nil", "nil_pass", "bidding"):
            if not self.allow_nil and self[key] not in (None, "free"):
                yield (
                    key,
                    "allow_nil",
                    "that needs a bid of nil. For one with no stake, use `nil = 0`",
                )

    @staticmethod
    def preset(name: str = "classic", /, **options: Any) -> "Rules":
        """Return a named set of rules, with any options changed."""
        if not (isinstance(name, str) and name in PRESETS):
            raise WrongValue("preset", name, Option(choices=tuple(PRESETS)).wanted)
        return PRESETS[name].replace(**options)

    @staticmethod
    def of(rules: "RulesLike", /, **options: Any) -> "Rules":
        """Return the rules that `rules` stands for, with any options changed.

        `rules` is a `Rules`, a preset's name, a mapping of options or the Python kit's rules.
        """
        if dataclasses.is_dataclass(rules) and not isinstance(rules, Rules | type):  # the kit's
            rules = {key: getattr(rules, key) for key in OPTIONS if hasattr(rules, key)}
        if isinstance(rules, Mapping) and not isinstance(rules, Rules):
            given = {str(key): value for key, value in rules.items()}
            rules = Rules.preset(given.pop("preset", "classic"), **given)
        elif isinstance(rules, str):
            rules = Rules.preset(rules)
        elif not isinstance(rules, Rules):
            raise WrongValue("rules", rules, "a Rules, a preset's name or the dict in `game_start`")
        return rules.replace(**options) if options else rules

    def replace(self, **options: Any) -> "Rules":
        """Return a copy with these options changed. False or None switches an option off."""
        if "nil" in options:  # switching `nil` off also forbids the bid
            nil = native(options["nil"])
            options.setdefault("allow_nil", nil is not False and nil is not None)
        for key, value in options.items():
            if key not in OPTIONS:
                raise InputError(f"There is no option `{key}`. They are {', '.join(OPTIONS)}.")
            options[key] = value = native(value)
            if (value is False or value is None) and OPTIONS[key].off is not _NEVER_OFF:
                options[key] = OPTIONS[key].off
        if options.get("nil") == 0:
            options.setdefault("double_nil", None)
        return dataclasses.replace(self, **options)

    @property
    def layout(self) -> Layout:
        return layout_of(self.players, self.jokers, self.deuces)

    @property
    def deck(self) -> list[str]:
        """The deck's distinct cards, by suit and then by rising strength."""
        return [CARDS[code] for code in dict.fromkeys(self.layout.deck)]

    @property
    def house_rules(self) -> list[str]:
        """The names of the house rules that are on."""
        return [key for key in HOUSE_RULES if self[key] != CLASSIC[key]]

    # Rules are a mapping, so a function written for the dict in `game_start` accepts them.
    def __getitem__(self, key: str) -> Any:
        if key not in OPTIONS:
            raise KeyError(key)
        return getattr(self, key)

    def __iter__(self) -> Iterator[str]:
        return iter(OPTIONS)

    def __len__(self) -> int:
        return len(OPTIONS)


RulesLike = Rules | str | Mapping[str, Any]

CLASSIC = Rules()
STANDARD = Rules(double_nil=None, failed_nil_tricks="bags", bag_limit=10)
STREET = STANDARD.replace(jokers=True, deuces="both", min_team_bid=4, ten_for_200=True)
PRESETS = {"classic": CLASSIC, "standard": STANDARD, "street": STREET}
