"""Reading a tournament file. The first thing wrong is refused, with the file and the key."""

import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import date, datetime
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args

from msgspec.structs import replace

from arena import shipped
from arena.bots.sandbox.limits import Limits, SandboxMode
from arena.bots.source.entry import Entry, clean_name, resolve
from arena.errors import InputError
from arena.records.terms import Clock
from arena.results.store.traits import TRAITS, FormatName
from arena.text import names_meant, suggest
from arena.tournament.config import marks_table, rules_table
from arena.tournament.config.deals_file import read_deals
from arena.tournament.config.entries import loose_entries, read_entries, read_teams
from arena.tournament.config.material import as_hand_ins, with_material
from arena.tournament.config.settings import (
    DEFAULT_GAMES,
    DEFAULT_LADDER_GAMES,
    MAX_ENTRANTS,
    MAX_GAMES,
    MAX_MILLISECONDS,
    Overrides,
    Tournament,
)
from arena.userfiles.documents import read_toml
from arena.userfiles.section import Section, plain

FORMATS: tuple[FormatName, ...] = (
    "round-robin", "gauntlet", "swiss", "knockout", "mixed", "ladder", "panel",
)  # fmt: skip

_PACKAGE = re.compile(r"(@[\w.-]+/)?[\w.-]+")
_PLAIN_KEYS = (
    "name", "format", "games", "rounds", "seed", "anchor", "bots", "deals", "closes", "house",
    "description", "same_deals", "kit", "add_files",
)  # fmt: skip
TABLES = {
    "rules": rules_table.KEYS,
    "clock": ("move_ms", "bank_ms", "startup_ms"),
    "limits": Limits.__struct_fields__,
}
KEYS = (*_PLAIN_KEYS, "teams", "marks", *TABLES)


class SiteTerms(NamedTuple):
    """The settings that a site gives for its contest. `values` are as in a tournament file."""

    url: str
    values: dict[str, Any]


def find_tournament(text: str) -> Path:
    """Return the file that a TOURNAMENT argument names, or raise InputError.

    The argument is a file, with or without its .toml, or a tournament that ships with the arena.
    """
    ready = {path.stem: path for path in sorted(shipped.TOURNAMENTS.glob("*.toml"))}
    stem = text.removesuffix(".toml")
    if os.path.isfile(text) and (stem != text or stem not in ready):
        return Path(text)
    if os.path.isfile(f"{text}.toml"):
        return Path(f"{text}.toml")
    if stem.lower() in ready:
        return ready[stem.lower()]
    nearby = [path.name for path in sorted(Path().glob("*.toml"))]
    raise InputError(f"There is no tournament {text}. {suggest(text, [*nearby, *ready])}")


def read_tournament(path: Path, overrides: Overrides | None = None) -> Tournament:
    """Read a tournament file. Raises InputError at the first thing wrong.

    Whether the entrants suit the format is left to `formats.check_field`, since a contest may start
    with none.
    """
    return tournament_from(read_toml(path), path, overrides or Overrides())


def read_name(path: Path) -> str:
    """Return a tournament's name alone, so its bots and its deals need not still be there."""
    return _name(Section(read_toml(path), str(path)), path.stem)


def _name(file: Section, default: str) -> str:
    return clean_name(file.text("name") or default)


def loose_tournament(
    bots: Sequence[str],
    overrides: Overrides,
    warn: Callable[[str], None],
    like: Path | SiteTerms | None = None,
    as_class: bool = False,
) -> Tournament:
    """Make a tournament of bots from the command line. `like` gives it its rules, clock and
    limits, and the files that are added to a hand-in."""
    if isinstance(like, SiteTerms):
        path, source, values = None, like.url, like.values
    else:
        path, source = like, str(like or "The command line")
        values = read_toml(like) if like else {}
    adds_files = "add_files" in Section(values, source, KEYS)
    tables = {key: value for key, value in values.items() if plain(key) in TABLES}
    entries = _marked(loose_entries(bots, warn, as_class), overrides)
    tournament = tournament_from(tables | {"bots": []}, path, overrides, source)
    if adds_files:
        course = tournament_from({"bots": []} | values, path, Overrides(), source)
        entries = as_hand_ins(entries, course)
        tournament = replace(tournament, added_files=course.added_files)
    tournament = replace(
        tournament, name=_name_for(entries), source="The command line", entries=entries
    )
    return _with_same_deals(tournament) if overrides.same_deals else tournament


def _with_same_deals(gauntlet: Tournament) -> Tournament:
    """Return the panel that `same_deals` stands for, with the first entrant as its house bot."""
    return replace(gauntlet, format="panel", house=tuple(gauntlet.lineups)[:1], keeps_deals=True)


def _marked(entries: tuple[Entry, ...], flags: Overrides) -> tuple[Entry, ...]:
    """Return the entries, with those that `--debug` applies to marked as debugged.

    Samples are only opponents, so they are not debugged unless there is no other bot.
    """
    own = [entry for entry in entries if not entry.is_sample] or entries
    return tuple(replace(e, is_debugged=True) if flags.debug and e in own else e for e in entries)


def _name_for(entries: Sequence[Entry]) -> str:
    names = [entry.name for entry in entries]
    return "-vs-".join(names) if 0 < len(names) <= 3 else f"{len(names)}-bots"


def tournament_from(
    values: dict[str, Any], path: Path | None, flags: Overrides, source: str = "The command line"
) -> Tournament:
    """Return the tournament that `values` describe, with `flags` overriding them.

    The values are those of the file at `path`, or else come from `source`. Raises InputError at the
    first thing wrong.
    """
    where = str(path) if path else source
    base = path.absolute().parent if path else Path.cwd()
    _refuse_misplaced(Section(values, where))
    file = Section(values, where, KEYS)
    rules_keys, clock_keys, limit_keys = (file.section(name, TABLES[name]) for name in TABLES)
    _override(file, games=flags.games, seed=flags.seed, same_deals=flags.same_deals or None)
    _override(file, format="gauntlet" if flags.gauntlet or flags.same_deals else None)
    _override(rules_keys, **flags.rules)
    _override(clock_keys, move_ms=flags.move_ms)
    _override(limit_keys, sandbox=flags.sandbox)
    if flags.debug and flags.sandbox not in (None, "off"):
        raise InputError("--debug runs bots with no sandbox, so leave out --sandbox.")

    deals_text = file.text("deals")
    deals = resolve(deals_text, base) if deals_text else None
    notes: list[str] = []
    entries = read_entries(file, base, notes.append, is_loose=path is None)
    format = file.choice("format", "round-robin", FORMATS)
    usual_games = DEFAULT_LADDER_GAMES if TRAITS[format].keeps_old_revisions else DEFAULT_GAMES
    tournament = Tournament(
        name=_name(file, path.stem if path else _name_for(entries)[:60]),
        source=where,
        entries=_marked(entries, flags),
        notes=tuple(notes),
        format=format,
        games=file.integer("games", usual_games, 1, MAX_GAMES),
        rounds=file.integer("rounds", 0, 1, MAX_ENTRANTS) or None,
        seed=_encodable(file.text("seed")),
        anchor=file.text("anchor"),
        closes=_closes(file),
        description=_description(file),
        rules=rules_table.read_rules(rules_keys),
        clock=_clock(clock_keys, enforced=not (flags.no_clock or flags.debug)),
        limits=_limits(limit_keys, base),
        file=path.absolute() if path else None,
        secrets=tuple(secret.absolute() for secret in (path, deals) if secret),
    )
    if tournament.rounds and not tournament.traits.takes_round_count:
        file.refuse('`rounds` is only for format = "swiss".')
    tournament = replace(
        tournament,
        teams=read_teams(file, tournament.entries, tournament.layout),
        deals=read_deals(deals, tournament.layout) if deals else (),
    )
    if tournament.traits.has_house_bots:
        tournament = replace(tournament, house=_house(file, tournament))
    elif "house" in file:
        file.refuse('`house` is only for format = "panel".')
    if "marks" in file and not (flags.gauntlet or flags.same_deals):
        scheme = marks_table.read_scheme(file.section("marks", marks_table.KEYS), tournament)
        tournament = replace(tournament, scheme=scheme)
    if file.flag("same_deals"):
        if not tournament.traits.has_challenger or tournament.layout.teams > 2:
            file.refuse('`same_deals` is for format = "gauntlet", with 2 or 4 players.')
        tournament = _with_same_deals(tournament)
    if anchor := tournament.anchor:
        alike = names_meant(anchor, tournament.lineups)
        tournament = replace(tournament, anchor=alike[0] if len(alike) == 1 else anchor)
    if deals and tournament.sets > len(tournament.deals):
        most = len(tournament.deals) * tournament.layout.teams
        file.refuse(
            f"`games` = {tournament.games} makes {tournament.sets} duplicate sets, but `deals` "
            f"has lines for only {len(tournament.deals)}. Add lines, or set games = {most}."
        )
    return with_material(tournament, file, base)


def _refuse_misplaced(file: Section) -> None:
    """Raise InputError if a key is in the wrong table.

    TOML gives a key to the last [table] above it, which is easy to get wrong.
    """
    tables = TABLES | {"marks": marks_table.KEYS}
    homes = {key: f"under [{table}]" for table, keys in tables.items() for key in keys}
    homes |= dict.fromkeys(_PLAIN_KEYS, "at the top, above the first [table]")
    for key in file.values.keys() & homes.keys() - set(KEYS):
        file.refuse(f"`{key}` belongs {homes[key]}.")
    for table, keys in tables.items():
        for key in map(plain, file.table(table)):
            if key in homes and key not in keys:
                file.refuse(f"`{key}` is under [{table}], but belongs {homes[key]}.")


def _override(section: Section, **flags: object) -> None:
    section.values |= {key: value for key, value in flags.items() if value is not None}


def _encodable(text: str | None) -> str | None:
    """Return the text with any bytes that are not UTF-8 escaped. An argument may hold those."""
    return text and text.encode(errors="backslashreplace").decode()


def _house(file: Section, tournament: Tournament) -> tuple[str, ...]:
    names = list(tournament.lineups)
    if "house" not in file:
        return tournament.usual_house
    given = [name.strip() for name in file.texts("house")]
    for name in given:
        if len(names_meant(name, names)) != 1:
            file.refuse(f"`house` names {name}, which is not in `bots`. {suggest(name, names)}")
    return tuple(dict.fromkeys(names_meant(name, names)[0] for name in given))


def _description(file: Section) -> str:
    if not isinstance(text := file.values.get("description", ""), str):
        file.wrong("description", "text, in Markdown")
    return text


def as_moment(value: object) -> datetime | None:
    """Return a value as a date and time, or None if it isn't one.

    A time with no offset is this machine's local time.
    """
    with suppress(ValueError, OverflowError):
        if isinstance(value, str) and ":" in value:
            value = datetime.fromisoformat(value.strip().upper().replace(" UTC", "Z"))
        if isinstance(value, datetime):
            return value if value.tzinfo else value.astimezone()
    return None


def _closes(file: Section) -> datetime | None:
    value = file.values.get("closes")
    if value is None:
        return None
    if moment := as_moment(value):
        return moment
    file.values["closes"] = str(value) if isinstance(value, date) else value
    file.wrong("closes", "a date and a time, such as 2030-06-30T18:00:00Z")


def _clock(section: Section, enforced: bool) -> Clock:
    usual = Clock()
    return Clock(
        move_ms=section.integer("move_ms", usual.move_ms, 1, MAX_MILLISECONDS),
        bank_ms=section.integer("bank_ms", usual.bank_ms, 0, MAX_MILLISECONDS),
        startup_ms=section.integer("startup_ms", usual.startup_ms, 1, MAX_MILLISECONDS),
        enforced=enforced,
    )


def _limits(section: Section, base: Path) -> Limits:
    usual = Limits()
    read = [resolve(text.strip(), base) for text in section.texts("read")]
    for path in read:
        if not os.path.exists(path):
            section.refuse(f"`read` names {path}, which does not exist.")
    if section.is_off("sandbox"):
        section.values["sandbox"] = "off"
    return Limits(
        faults_allowed=section.integer("faults_allowed", usual.faults_allowed, 0, 10_000),
        memory_mb=section.integer("memory_mb", usual.memory_mb, 16, 2**24),
        cores=section.integer("cores", usual.cores, 1, 1024),
        sandbox=section.choice("sandbox", usual.sandbox, get_args(SandboxMode)),
        read=tuple(map(str, read)),
        packages=_packages(section),
        packages_mb=section.integer("packages_mb", usual.packages_mb, 1, 2**24),
    )


def _packages(section: Section) -> Literal["any"] | tuple[str, ...]:
    value = section.values.get("packages", True)
    word = plain(str(value))
    if word in ("any", "all", "true"):
        return "any"
    if word == "none" or section.is_off("packages"):
        return ()
    names = [name.strip() for name in value if isinstance(name, str)] if type(value) is list else []
    if value != [] and not (
        names and len(names) == len(value) and all(map(_PACKAGE.fullmatch, names))
    ):
        section.wrong(
            "packages", '"any", "none" or a list of bare names, such as ["numpy", "scipy"]'
        )
    return tuple(names)
