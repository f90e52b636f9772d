"""`arena.run` and `arena.compare`. They play by the same code as the commands do."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from msgspec.structs import asdict

from arena.executors.executor import Hosting
from arena.library.results import Comparison, Results
from arena.library.settings import Bot, PathLike, PlainErrors, path_of, tournament_of, warn
from arena.results.sources import Sources
from arena.results.store import database
from arena.results.tables.faults import fault_groups
from arena.spades.positions import whole
from arena.spades.rules import RulesLike
from arena.text import count
from arena.experiments import comparison
from arena.tournament.play import Run, play_tournament
from arena.views.faults import AUTHOR, fault_text

_FAULTS_TOLD = 5


class _Quiet:
    warn = staticmethod(warn)

    def update(self, done: int, total: int) -> None:
        pass


def run(
    bots: Iterable[object] | PathLike,  # a checker takes a mixed list for one of objects
    *,
    games: int | None = None,
    rules: RulesLike | None = None,
    seed: str | int | None = None,
    out: PathLike | None = None,
    fresh: bool = False,
    skip_broken: bool = False,
    jobs: int | None = None,
    cluster: str | None = None,
    **options: Any,
) -> Results:
    """Play a tournament between `bots`, or the one in a file. A bot is a path, a sample's name or
    a function of `(request, rules)`. `options` are any other keys of a tournament file."""
    with PlainErrors():
        tournament = tournament_of(
            "arena.run", bots, rules, options | {"games": games, "seed": seed}
        )
        with _results_file(out) as path:
            played = play_tournament(
                tournament, path, _hosting(jobs, cluster), _Quiet(), fresh, skip_broken
            )
            return _results(played, path, is_kept=out is not None)


def compare(
    new: Bot,
    old: Bot,
    *,
    elo0: float = 0,
    elo1: float = 20,
    max_games: int = comparison.DEFAULT_MAX_GAMES,
    rules: RulesLike | None = None,
    seed: str | int | None = None,
    out: PathLike | None = None,
    fresh: bool = False,
    jobs: int | None = None,
    cluster: str | None = None,
    **options: Any,
) -> Comparison:
    """Play duplicate sets until it can say whether `new` is stronger than `old`."""
    with PlainErrors():
        test = comparison.test_between(elo0, elo1)
        given = tournament_of("arena.compare", [new, old], rules, options | {"seed": seed})
        tournament = comparison.as_comparison(given, max_games)
        with _results_file(out) as path:
            found, played = comparison.compare(
                tournament, test, path, _hosting(jobs, cluster), _Quiet(), fresh
            )
            return Comparison(**asdict(found), results=_results(played, path, out is not None))


def _hosting(jobs: int | None, cluster: str | None) -> Hosting:
    jobs = None if jobs is None else whole("jobs", jobs, 1, 100_000)
    return Hosting(jobs, cluster=None if cluster is None else str(cluster))


@contextmanager
def _results_file(out: PathLike | None) -> Iterator[Path]:
    if out is not None:
        yield path_of("out", out).absolute()
        return
    with tempfile.TemporaryDirectory(prefix="spades-arena-") as folder:
        yield Path(folder, "results.db")


def _results(played: Run, path: Path, is_kept: bool) -> Results:
    if not played.finished:
        raise KeyboardInterrupt
    for group in fault_groups(Sources([path]).faults())[:_FAULTS_TOLD]:
        fault = group.first.fault
        warn(f"{count(group.count, f'{fault.kind} fault')}. The first: {fault_text(fault, AUTHOR)}")
    return Results(path, None if is_kept else database.hold(path))
