"""`arena compare`: is NEW stronger than OLD?"""

import hashlib
from numbers import Real
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, replace

from arena.bots.bot import admit
from arena.errors import InputError
from arena.executors.executor import Hosting
from arena.ratings.contests import Contests
from arena.ratings.fit import fit
from arena.ratings.sequential import SequentialTest, Verdict
from arena.records.messages import rules_message
from arena.results import paths
from arena.results.store.reader import open_results
from arena.results.store.setup import Setup
from arena.spades.layout import Layout
from arena.spades.positions import whole
from arena.tournament.config.settings import MAX_GAMES, Tournament
from arena.tournament.formats.compare import Compare
from arena.tournament.play import Run, play_tournament
from arena.tournament.runner import Progress

DEFAULT_MAX_GAMES, MAX_ELO = 20_000, 1000
# The two games of a set, for each total that NEW can score in it.
_GAMES = ((0.0, 0.0), (0.0, 0.5), (0.0, 1.0), (0.5, 1.0), (1.0, 1.0))


class Comparison(Struct):
    """The public JSON. `elo` is NEW less OLD."""

    verdict: Verdict
    games: int
    pairs: list[int]
    llr: float
    elo: float
    elo_low: float
    elo_high: float
    new: str
    old: str
    elo0: float
    elo1: float


def test_between(elo0: object, elo1: object) -> SequentialTest:
    if not (isinstance(elo0, Real) and isinstance(elo1, Real)):
        raise InputError("`elo0` and `elo1` must be numbers.")
    if not -MAX_ELO <= float(elo0) < float(elo1) <= MAX_ELO:
        raise InputError(
            f"`elo0` ({elo0:g}) must be below `elo1` ({elo1:g}), and both within ±{MAX_ELO}."
        )
    return SequentialTest(float(elo0), float(elo1))


def as_comparison(tournament: Tournament, max_games: int) -> Tournament:
    if len(tournament.entries) != 2 or tournament.teams:
        raise InputError(f"{tournament.source}: a comparison is between two bots.")
    games = whole("max_games", max_games, 2, MAX_GAMES)
    return replace(tournament, format="compare", games=games - games % 2)


def default_path(tournament: Tournament) -> Path:
    """Named for what is compared, so the same command resumes, and a changed bot starts anew."""
    try:
        versions = [admit(entry).fingerprint for entry in tournament.entries]
    except InputError:  # reported with every other problem when the run starts
        versions = []
    # Which packages are allowed changes no game, and must not change a name that is in use.
    limits = {
        key: value for key, value in asdict(tournament.limits).items() if "packages" not in key
    }
    terms = [rules_message(tournament.rules), tournament.clock, limits, tournament.seed]
    facts = msgspec.json.encode([versions, terms])
    return paths.path_for(f"{tournament.name[:60]}-{hashlib.sha256(facts).hexdigest()[:8]}")


def compare(
    tournament: Tournament,
    test: SequentialTest,
    out: Path,
    hosting: Hosting,
    progress: Progress,
    fresh: bool = False,
) -> tuple[Comparison, Run]:
    """The comparison so far, and what this run added to it."""

    def make_format(setup: Setup, layout: Layout) -> Compare:
        return Compare(setup.entrants, layout, setup.sets, test)

    run = play_tournament(tournament, out, hosting, progress, fresh, make_format=make_format)
    with open_results(out) as results:
        make_format(results.setup, tournament.layout).is_settled(results)

    elo = spread = 0.0
    if any(test.pairs):
        sets = (
            ([((0,), (1,), score) for score in games], times)
            for games, times in zip(_GAMES, test.pairs, strict=True)
            if times
        )
        elo, spread = fit(2, Contests.of(sets)).gap(0, 1)
    new, old = tournament.lineups
    comparison = Comparison(
        verdict=test.verdict,
        games=2 * sum(test.pairs),
        pairs=test.pairs,
        llr=round(test.llr, 4),
        elo=round(elo, 1) + 0.0,
        elo_low=round(elo - spread, 1),
        elo_high=round(elo + spread, 1),
        new=new,
        old=old,
        elo0=test.elo0,
        elo1=test.elo1,
    )
    return comparison, run
