"""A call's arguments, read as a tournament file would be, and errors reworded for a caller."""

import logging
import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

from arena.errors import HostError, InputError
from arena.library.strategy import Strategy
from arena.options import for_a_caller
from arena.referee.function import FunctionFailed
from arena.spades.errors import WrongValue
from arena.spades.rules import OPTIONS, Rules, RulesLike, native
from arena.text import printable, suggest
from arena.tournament.config.file import KEYS, TABLES, find_tournament, tournament_from
from arena.tournament.config.settings import Overrides, Tournament
from arena.userfiles.documents import read_toml
from arena.userfiles.section import plain

PathLike = str | os.PathLike[str]
Bot = PathLike | ModuleType | Callable[[dict[str, Any], Rules], Any] | Mapping[str, Any]

_LOG = logging.getLogger("arena")


def warn(message: str) -> None:
    _LOG.warning("%s", printable(for_a_caller(message)))


class PlainErrors:
    """A context that makes errors fit for a caller of the library.

    An exception from a bot's function comes out as itself. Our own errors spell options as Python
    does, and an OSError becomes one of ours. This is a class because a generator would not let a
    `StopIteration` out.
    """

    def __enter__(self) -> None:
        pass

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        if isinstance(error, FunctionFailed):
            theirs = error.error
            context = theirs.__context__
            try:
                raise theirs
            finally:
                theirs.__context__ = context  # keep FunctionFailed out of the traceback
        if isinstance(error, InputError):
            error.cause, error.for_host = for_a_caller(error.cause), for_a_caller(error.for_host)
            error.args = (error.cause,)
        elif isinstance(error, HostError):
            error.args = tuple(map(for_a_caller, error.args))
        elif isinstance(error, OSError):
            kind = InputError if error.filename else HostError
            raise kind(f"Can't use {error.filename or 'the system'}: {error.strerror}.") from None


def path_of(name: str, value: object) -> Path:
    if not isinstance(value, str | os.PathLike) or "\0" in os.fspath(value):
        raise WrongValue(name, value, "a path")
    return Path(value)


def tournament_of(
    where: str, bots: object, rules: RulesLike | None, options: Mapping[str, Any]
) -> Tournament:
    """Build a tournament from a call's arguments. `where` names the call, for errors.

    `options` may have any key of a tournament file, from any of its tables, and `no_clock`.
    """
    path, values = None, dict[str, Any]()
    if isinstance(bots, str | os.PathLike):
        path = find_tournament(os.fspath(bots))
        values = {plain(key): value for key, value in read_toml(path).items()}
    elif isinstance(bots, Mapping):
        values["bots"] = [_table_for(bot) | {"name": name} for name, bot in bots.items()]
    elif isinstance(bots, Iterable):
        values["bots"] = list(map(_table_for, bots))
    else:
        raise WrongValue("bots", bots, "a list of bots, a dict of them by name, or a tournament")
    if rules is not None:
        if "preset" in options:
            raise InputError(f"{where}: give `rules` or `preset`, and not both.")
        rules = Rules.of(rules, **{key: options[key] for key in OPTIONS if key in options})
        values["rules"] = {key: False if value is None else value for key, value in rules.items()}

    homes = {key: table for table, keys in TABLES.items() for key in keys}
    for key, value in _as_in_a_file(options).items():
        if (table := homes.get(key)) and isinstance(given := values.get(table, {}), dict):
            value = False if value is None and table == "rules" else value
            values[table] = {plain(old_key): old for old_key, old in given.items()} | {key: value}
        elif key in KEYS and value is not None:
            values[key] = value
        elif key not in (*KEYS, "no_clock"):
            raise InputError(f"{where} has no argument `{key}`. {suggest(key, [*KEYS, *homes])}")
    tournament = tournament_from(
        values, path, Overrides(no_clock=bool(options.get("no_clock"))), where
    )
    for note in tournament.notes:
        warn(note)
    return tournament


def _as_in_a_file(value: Any) -> Any:
    """Turn paths into text, tuples into lists and numpy's numbers into Python's, at any depth."""
    if isinstance(value, Mapping):
        return {key: _as_in_a_file(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_as_in_a_file, value))
    return os.fspath(value) if isinstance(value, os.PathLike) else native(value)


def _table_for(bot: object) -> dict[str, Any]:
    if isinstance(bot, Mapping):
        table = dict(_as_in_a_file(bot))
        return table | _table_for(table["function"]) if "function" in table else table
    if isinstance(bot, str | os.PathLike):
        return {"path": os.fspath(bot)}
    if isinstance(bot, ModuleType):
        return {"function": Strategy(bot)}
    if callable(bot):
        return {"function": bot}
    raise WrongValue(
        "bots", bot, "paths, samples' names, kits' strategies or functions of (request, rules)"
    )
