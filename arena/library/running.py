"""`arena.run`, `compare` and `tune`. They play by the same code as the commands do."""

import math
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from time import monotonic
from types import ModuleType
from typing import Any, get_args

from msgspec.structs import asdict

from arena.errors import InputError
from arena.executors.executor import Hosting
from arena.experiments import comparison, tuning
from arena.experiments.parameters import Parameter, parameter
from arena.library.results import Comparison, Results, Tuning
from arena.library.settings import Bot, PathLike, PlainErrors, path_of, tournament_of, warn
from arena.options import Message
from arena.results.sources import Sources
from arena.results.tables.faults import groups_in_play
from arena.spades.errors import WrongValue
from arena.spades.positions import whole
from arena.spades.rules import RulesLike, native
from arena.text import count, listing
from arena.tournament.config.settings import MAX_GAMES
from arena.tournament.play import Run, play_tournament
from arena.views.faults import AUTHOR, fault_message

_FAULTS_TOLD = 5


class _Quiet:
    warn = staticmethod(warn)

    def update(self, done: int, total: int) -> None:
        pass


def run(
    bots: Iterable[object] | PathLike,  # a type checker sees a mixed list as list[object]
    *,
    games: int | None = None,
    rules: RulesLike | None = None,
    seed: str | int | None = None,
    out: PathLike | None = None,
    fresh: bool = False,
    skip_broken: bool = False,
    seconds: float | None = None,
    jobs: int | None = None,
    cluster: object = None,
    **options: Any,
) -> Results:
    """Play a tournament between `bots`, or the one in a file. A bot is a path, a sample's name or
    a function of `(request, rules)`. `options` are any other keys of a tournament file."""
    with PlainErrors():
        tournament = tournament_of(
            "arena.run", bots, rules, options | {"games": games, "seed": seed}
        )
        if seconds is not None and games is None and not isinstance(bots, str | os.PathLike):
            tournament = tournament.open_ended()
        deadline = monotonic() + (_seconds(seconds) or math.inf)
        with _results_file(out) as path:
            played = play_tournament(
                tournament, path, _hosting(jobs, cluster), _Quiet(), fresh, skip_broken,
                deadline=deadline,
            )  # fmt: skip
            return _results(played, path, is_kept=out is not None)


def compare(
    new: Bot,
    old: Bot,
    *,
    elo0: float = 0,
    elo1: float = 20,
    max_games: int | None = None,
    by: comparison.By = "games",
    rules: RulesLike | None = None,
    seed: str | int | None = None,
    out: PathLike | None = None,
    fresh: bool = False,
    jobs: int | None = None,
    cluster: object = None,
    **options: Any,
) -> Comparison:
    """Test whether `new` is stronger than `old`, by playing duplicate sets until that is clear.

    It gives up after `max_games`, or else `games`, or else 20,000.
    """
    with PlainErrors():
        test = comparison.test_between(elo0, elo1)
        given = tournament_of("arena.compare", [new, old], rules, options | {"seed": seed})
        if max_games is None:
            max_games = given.games if options.get("games") else comparison.DEFAULT_MAX_GAMES
        tournament = comparison.as_comparison(given, max_games)
        with _results_file(out) as path:
            experiment = comparison.Experiment(path, _hosting(jobs, cluster), _Quiet())
            found = experiment.compare(tournament, test, _by(by), fresh)
            results = _results(experiment.run, path, out is not None, experiment.files[1:])
            course = experiment.test.course if experiment.test else []
            return Comparison(**asdict(found), results=results, course=course)


def tune(
    bot: Bot | Callable[..., Any],
    parameters: Mapping[str, object] | None = None,
    *,
    env: Mapping[str, object] | None = None,
    start: Mapping[str, object] | None = None,
    against: Bot | None = None,
    games: int | None = None,
    seconds: float | None = None,
    by: comparison.By = "hands",
    rules: RulesLike | None = None,
    seed: str | int | None = None,
    out: PathLike | None = None,
    fresh: bool = False,
    jobs: int | None = None,
    cluster: object = None,
    **options: Any,
) -> Tuning:
    """Search for the best values, and test them against those at the `start`. Each parameter is a
    tuple of two ends, or a list of choices. A program gets `parameters` as arguments and `env` as
    variables, and a function gets them as keywords."""
    with PlainErrors():
        given = _parameters(parameters, env, start)
        if isinstance(bot, ModuleType):
            raise InputError("A strategy takes no parameters. Give its folder, with `env`.")
        if callable(bot):
            bot = partial(bot, **{tuned.name: tuned.start for tuned in given})
        bots = [bot, *filter(None, [against])]
        settings = tournament_of("arena.tune", bots, rules, options | {"seed": seed})
        most = None if games is None else whole("games", games, tuning.FEWEST_GAMES, MAX_GAMES)
        with _results_file(out) as path:
            experiment = comparison.Experiment(path, _hosting(jobs, cluster), _Quiet())
            try:
                tuner = tuning.Tuner(settings, given, experiment)
                found = tuner.tune(tuning.Budget(most, _seconds(seconds)), _by(by), fresh)
            finally:
                _tell_of_faults([file for file in experiment.files if file.exists()])
            if not experiment.run.finished:
                raise KeyboardInterrupt
            return Tuning(**asdict(found))


def _parameters(by_flag: object, by_variable: object, start: object) -> list[Parameter]:
    flags, variables, starts = tables = [given or {} for given in (by_flag, by_variable, start)]
    for name, table in zip(("parameters", "env", "start"), tables, strict=True):
        if not isinstance(table, Mapping):
            raise WrongValue(name, table, "a dict, by the parameters' names")
    assert isinstance(flags, Mapping) and isinstance(variables, Mapping)
    assert isinstance(starts, Mapping)
    if strays := starts.keys() - {*flags, *variables}:
        raise InputError(f"`start` has {listing(strays)}, which has no range.")
    found = [parameter(name, "argument", span, starts.get(name)) for name, span in flags.items()]
    return found + [
        parameter(name, "environment", span, starts.get(name)) for name, span in variables.items()
    ]


def _by(by: comparison.By) -> comparison.By:
    if by not in get_args(comparison.By):
        raise WrongValue("by", by, '"games" or "hands"')
    return by


def _seconds(seconds: float | None) -> float | None:
    seconds = native(seconds)
    if not (seconds is None or (isinstance(seconds, int | float) and seconds > 0)):
        raise WrongValue("seconds", seconds, "a number above 0")
    return seconds


def _hosting(jobs: int | None, cluster: object) -> Hosting:
    jobs = None if jobs is None else whole("jobs", jobs, 1, 100_000)
    # A Dask cluster has `scheduler_address`, and a Dask client has `scheduler.address`.
    address = getattr(cluster, "scheduler_address", None) or getattr(
        getattr(cluster, "scheduler", None), "address", cluster
    )
    if not isinstance(address, str | None):
        raise WrongValue("cluster", cluster, "a scheduler's address, or a Dask cluster or client")
    return Hosting(jobs, cluster=address)


@contextmanager
def _results_file(out: PathLike | None) -> Iterator[Path]:
    if out is not None:
        yield path_of("out", out).absolute()
        return
    with tempfile.TemporaryDirectory(prefix="spades-arena-") as folder:
        yield Path(folder, "results.db")


def _results(played: Run, path: Path, is_kept: bool, others: Sequence[Path] = ()) -> Results:
    if not played.finished:
        raise KeyboardInterrupt
    _tell_of_faults([path, *others])
    return Results(path, path if is_kept else None)


def _tell_of_faults(paths: Sequence[Path]) -> None:
    for group in groups_in_play(Sources(paths).faults())[:_FAULTS_TOLD]:
        fault = group.first.fault
        tally = count(group.count, f"{fault.kind} fault")
        warn(Message(f"{tally}. The first: ", fault_message(fault, AUTHOR)))
