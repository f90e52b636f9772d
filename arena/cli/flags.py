"""The values of the options in `options.py`, as click passes them to a command.

A command gets only the keys of the options that it has. It subclasses `Flags` for its own.
"""

from pathlib import Path
from typing import Any, Literal, TypedDict

from arena.tournament.config.settings import Overrides
from arena.views.tables.table import OutputFormat


class SettingFlags(TypedDict, total=False):
    """The flags that stand in for keys of a tournament file."""

    games: int | None
    seed: str | None
    preset: str | None
    players: int | None
    target: int | None
    rule: tuple[tuple[str, str], ...]
    move_ms: int | None
    no_clock: bool
    sandbox: str | None
    debug: bool
    like: str | None


class Flags(SettingFlags, total=False):
    # These say where games are played, and for how long.
    out: Path | None
    jobs: int | None
    no_pin: bool
    cluster: str | None
    tls_ca_file: str | None
    tls_cert: str | None
    tls_key: str | None
    time: float | None
    by: Literal["games", "hands"]
    # These say what is shown.
    format: OutputFormat
    crosstable: bool
    stats: bool
    faults: bool
    history: bool
    plot: Path | None
    trace: bool
    save: Path | None


def overrides_in(flags: SettingFlags) -> Overrides:
    given: dict[str, Any] = {
        key: value for key, value in flags.items() if key in Overrides.__struct_fields__
    }
    return Overrides(**given)


def extra_tables_in(flags: Flags) -> list[str]:
    return [name for name in ("crosstable", "stats", "faults", "history") if flags.get(name)]
