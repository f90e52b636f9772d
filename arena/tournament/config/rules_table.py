"""The [rules] table: a preset, and any keys that override it."""

from msgspec.structs import replace

from arena.spades.layout import LAYOUTS
from arena.spades.rules import PRESETS
from arena.text import listing
from arena.tournament.config.settings import MAX_HANDS, MAX_POINTS
from arena.userfiles.section import Section, as_number
from protocol.messages import Rules

KEYS = ("preset", *Rules.__struct_fields__)

_MAX_SECONDS = 7 * 24 * 3600


def read_rules(section: Section) -> Rules:
    preset = PRESETS[section.choice("preset", "classic", PRESETS)]

    def option(key: str, default: int | None, low: int, high: int = MAX_POINTS) -> int | None:
        if section.is_off(key):
            return None
        return section.integer(key, 0, low, high) if key in section else default

    if section.is_off("max_hands"):
        section.refuse(
            "`max_hands` can't be off: weak bots can lose points for ever, so every game has a "
            f"cap. It may be as high as {MAX_HANDS:,}."
        )
    nil = option("nil", preset.nil, 0) or 0
    rules = replace(
        preset,
        players=_players(section, preset.players),
        target=option("target", preset.target, 1),
        max_hands=section.integer("max_hands", preset.max_hands, 1, MAX_HANDS),
        time_limit_s=_seconds(section, "time_limit_s"),
        mercy=option("mercy", preset.mercy, -MAX_POINTS),
        nil=nil,
        double_nil=option("double_nil", preset.double_nil if nil else None, 0),
        failed_nil_tricks=section.choice(
            "failed_nil_tricks", preset.failed_nil_tricks, ("count", "bags")
        ),
        bag_limit=option("bag_limit", preset.bag_limit, 1),
        bag_penalty=option("bag_penalty", preset.bag_penalty, 0) or 0,
        blind_nil=option("blind_nil", preset.blind_nil, 1),
        blind_nil_behind=option("blind_nil_behind", preset.blind_nil_behind, 0) or 0,
    )
    if rules.mercy is not None and rules.target is not None and rules.mercy >= rules.target:
        section.wrong("mercy", "a score below the target, such as -200")
    return rules


def _players(section: Section, default: int) -> int:
    players = as_number(section.values.get("players", default))
    if players is None:
        section.wrong("players", listing(LAYOUTS, "or"))
    if not isinstance(players, int) or players not in LAYOUTS:
        distance = min(abs(size - players) for size in LAYOUTS)
        nearest = listing((size for size in LAYOUTS if abs(size - players) == distance), "or")
        section.refuse(
            f"`players` can't be {players}: Spades has tables of {listing(LAYOUTS, 'or')}. "
            f"Did you mean {nearest}?"
        )
    return players


def _seconds(section: Section, key: str) -> int | float | None:
    if key not in section or section.is_off(key):
        return None
    seconds = as_number(section.values[key])
    if seconds is None or not 0 < seconds <= _MAX_SECONDS:
        section.wrong(key, f"a number of seconds, above 0 and up to {_MAX_SECONDS:,}, or false")
    return seconds
