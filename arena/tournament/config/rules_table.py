"""The [rules] table: a preset, and any keys that override it."""

from typing import Any, NoReturn

from arena.spades.errors import Clash, WrongValue
from arena.spades.layout import LAYOUTS
from arena.spades.rules import CLASSIC, MAX_HANDS, OPTIONS, PRESETS, Rules
from arena.text import listing
from arena.userfiles.section import Section, as_number

KEYS = ("preset", *OPTIONS)


def read_rules(section: Section, usual: Rules = CLASSIC) -> Rules:
    if section.is_off("max_hands"):
        section.refuse(
            "`max_hands` can't be off: weak bots can lose points for ever, so every game has a "
            f"cap. It may be as high as {MAX_HANDS:,}."
        )
    options = {key: _value(section, key) for key in OPTIONS if key in section}
    try:
        preset = section.choice("preset", "", PRESETS)
        return PRESETS.get(preset, usual).replace(**options)
    except Clash as clash:
        section.refuse(str(clash))
    except WrongValue as error:
        if error.key == "players" and type(error.value) in (int, float):
            _refuse_players(section, options["players"])
        section.wrong(error.key, error.wanted)


def _value(section: Section, key: str) -> Any:
    """Return an option's value from the table, in the form that `Rules` takes."""
    if section.is_off(key):
        return False
    if OPTIONS[key].choices == (True, False):
        return section.flag(key)
    if words := [choice for choice in OPTIONS[key].choices if isinstance(choice, str)]:
        return section.choice(key, words[0], words)
    number = as_number(section.values[key])
    return section.values[key] if number is None else number


def _refuse_players(section: Section, players: float) -> NoReturn:
    distance = min(abs(size - players) for size in LAYOUTS)
    nearest = [size for size in LAYOUTS if abs(size - players) == distance] or list(LAYOUTS)
    section.refuse(
        f"`players` can't be {players}: Spades has tables of {listing(LAYOUTS, 'or')}. "
        f"Did you mean {listing(nearest, 'or')}?"
    )
