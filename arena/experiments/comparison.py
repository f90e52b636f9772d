"""The test behind `arena compare`, of whether NEW is stronger than OLD."""

import hashlib
import math
from collections.abc import Callable
from functools import cache
from itertools import islice
from numbers import Real
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, replace

from arena.bots.bot import admit
from arena.errors import InputError
from arena.executors.executor import Hosting
from arena.experiments import hands
from arena.ratings.contests import Contests
from arena.ratings.fit import ELO_PER_UNIT, fit
from arena.ratings.sequential import MOST_ELO_BY_HANDS, HandsTest, SequentialTest, Verdict
from arena.records.key import Pairing
from arena.results import paths
from arena.results.store.reader import open_results
from arena.results.store.setup import Setup
from arena.spades.layout import Layout
from arena.spades.positions import whole
from arena.spades.rules import HOUSE_RULES
from arena.tournament.config.settings import MAX_GAMES, Tournament
from arena.tournament.formats import check_table, format_of
from arena.tournament.formats.base import Format, scores_of
from arena.tournament.formats.compare import Compare
from arena.tournament.play import Run, play_tournament
from arena.tournament.runner import Progress

DEFAULT_MAX_GAMES, MAX_ELO = 20_000, 1000
# The two games of a set, for each total that NEW can score in it.
_GAMES = ((0.0, 0.0), (0.0, 0.5), (0.0, 1.0), (0.5, 1.0), (1.0, 1.0))


By = Literal["games", "hands"]


class Comparison(Struct):
    """A comparison's result, as the public JSON.

    `elo` is NEW's rating minus OLD's. In a comparison by hands, a figure of ±200 means that much or
    more.
    """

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
    by: By
    hands: int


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


def default_path(tournament: Tournament, *more: object) -> Path:
    """Return a results path that is named for the bots and terms that are compared.

    So the same command resumes, and a changed bot starts a new file.
    """
    try:
        versions = [admit(entry).fingerprint for entry in tournament.entries]
    except InputError:  # reported with every other problem when the run starts
        versions = []
    # Package limits and house rules that are off change no game, so they must not change the name.
    limits = {
        key: value for key, value in asdict(tournament.limits).items() if "packages" not in key
    }
    rules = tournament.rules
    in_force = {
        key: value
        for key, value in rules.items()
        if key not in HOUSE_RULES or key in rules.house_rules
    }
    terms = [in_force, tournament.clock, limits, tournament.seed]
    facts = msgspec.json.encode([versions, terms, *more])
    return paths.path_for(f"{tournament.name[:60]}-{hashlib.sha256(facts).hexdigest()[:8]}")


class Experiment:
    """Several runs of play that add up to one result.

    `test` is the comparison in progress, and `run` adds up all the runs so far.
    """

    def __init__(self, out: Path, hosting: Hosting, progress: Progress) -> None:
        self.out = out
        self.run = Run(True, 0, 0)
        self.test: SequentialTest | HandsTest | None = None
        self.scorer: hands.HandScorer | None = None
        self.update, self.warn = progress.update, cache(progress.warn)  # each run would repeat it
        self.deadline = math.inf
        self._hosting = hosting

    @property
    def files(self) -> list[Path]:
        return [self.out, hands.hands_file(self.out)] if self.scorer else [self.out]

    def play(
        self,
        tournament: Tournament,
        make_format: Callable[[Setup, Layout], Format],
        fresh: bool = False,
    ) -> Path:
        """Play one run, and return the path of the file that holds its games."""
        path = hands.hands_file(self.out) if tournament.starts else self.out
        fresh = hands.is_outdated(path, tournament) if tournament.starts else fresh
        run = play_tournament(
            tournament, path, self._hosting, self, fresh, False, make_format, self.deadline,
            follows=[self.out] if tournament.starts else [],
        )  # fmt: skip
        self.run = Run(run.finished, self.run.played + run.played, self.run.kept + run.kept)
        return path

    def fit_scorer(self, tournament: Tournament, fresh: bool) -> Tournament:
        """Play the first whole games, and fit `scorer` to their hands.

        Return the settings for single hands, with what is left of the budget. If no hand was
        finished, return `tournament` unchanged, so that the experiment goes by games.
        """
        check_table(tournament)
        hands.refuse_unfit(tournament.rules)
        games = hands.first_games(tournament.games)
        self.play(replace(tournament, games=games), format_of, fresh)
        with open_results(self.out) as results:
            pairing = Pairing.of(*((entrant,) for entrant in results.setup.entrants))
            self.scorer, terms = hands.scorer_from(results, pairing, games), results.terms
        if not self.scorer:
            return tournament
        left = round((tournament.games - games) * self.scorer.hands_a_game / 2) * 2
        return replace(self.scorer.settings(tournament, terms), games=min(max(left, 2), MAX_GAMES))

    def compare(
        self, tournament: Tournament, test: SequentialTest, by: By = "games", fresh: bool = False
    ) -> Comparison:
        """Play the comparison, and return its result so far, even if the run was cut short."""
        if by == "games":
            return self.run_test(tournament, test, fresh)
        settings = self.fit_scorer(tournament, fresh)
        if self.run.finished and not self.scorer:
            self.warn("No hand of the first games was finished, so it goes by games.")
        with open_results(self.out) as results:
            new, old = results.setup.entrants
            scores = list(islice(scores_of(results, new, old), results.setup.sets))
        found = self.run_test(settings, test)
        if not settings.starts:
            return found
        pairs = [sum(2 * score.points == halves for score in scores) for halves in range(5)]
        played = found.hands + sum(score.hands for score in scores)
        return replace(found, games=2 * len(scores), pairs=pairs, hands=played)

    def run_test(
        self, settings: Tournament, test: SequentialTest, fresh: bool = False
    ) -> Comparison:
        scorer = self.scorer if settings.starts else None
        by_hands = scorer and scorer.test(test.elo0, test.elo1)
        self.test = used = by_hands or test

        def make_format(setup: Setup, layout: Layout) -> Format:
            if scorer and by_hands:
                return hands.CompareHands(setup.entrants, layout, setup.sets, scorer, by_hands)
            return Compare(setup.entrants, layout, setup.sets, test)

        if self.run.finished:
            with open_results(self.play(settings, make_format, fresh)) as results:
                make_format(results.setup, settings.layout).is_settled(results)
        if by_hands:
            _, _, elo, spread = by_hands.now()
            low, high = elo - spread, elo + spread
        else:
            elo, low, high = _gap(test.pairs)
        verdict = used.last_verdict(low, high) if self.run.finished else used.verdict
        if by_hands:
            elo, low, high = map(within_scale, (elo, low, high))
        new, old = settings.lineups
        return Comparison(
            verdict=verdict,
            games=2 * sum(test.pairs),
            pairs=test.pairs,
            llr=round(used.llr, 4),
            elo=round(elo, 1) + 0.0,
            elo_low=round(low, 1),
            elo_high=round(high, 1),
            new=new,
            old=old,
            elo0=test.elo0,
            elo1=test.elo1,
            by="hands" if by_hands else "games",
            hands=used.hands,
        )


def within_scale(elo: float) -> float:
    """Return an Elo gap that was summed from gains, cut to the range in which that sum is valid."""
    return float(max(-MOST_ELO_BY_HANDS, min(MOST_ELO_BY_HANDS, elo)))


def _gap(pairs: list[int]) -> tuple[float, float, float]:
    """Return NEW's gain in Elo, and the two ends of its 95% interval."""
    sets = [
        ([((0,), (1,), score) for score in games], times)
        for games, times in zip(_GAMES, pairs, strict=True)
        if times
    ]
    if not sets:
        return 0, 0, 0
    elo, spread = fit(2, Contests.of(sets)).gap(0, 1)
    low, high = elo - spread, elo + spread
    # The fit's interval is far too wide after a clean sweep, where an exact bound is known.
    if pairs[-1] == sum(pairs):
        low = max(low, _least_gap_to_sweep(pairs[-1]))
    elif pairs[0] == sum(pairs):
        high = min(high, -_least_gap_to_sweep(pairs[0]))
    return elo, low, high


def _least_gap_to_sweep(sets: int) -> float:
    """Return the gap below which a bot wins every game of `sets` sets under 2.5% of the time."""
    share = 0.025 ** (1 / sets)
    return ELO_PER_UNIT * math.log(share / (1 - share))
