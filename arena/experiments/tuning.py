"""The search behind `arena tune`: batches of trials, and then a test of the best values.

Each batch is chosen from the results of those before it, whatever the budget. So a search resumes
by going through the batches again, and a larger budget goes on from a smaller.
"""

import math
import secrets
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count, islice
from time import monotonic
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from arena.bots.source.entry import Entry
from arena.bots.source.variants import varied
from arena.errors import InputError
from arena.experiments.comparison import By, Comparison, Experiment
from arena.experiments.curves import Curve, Fit
from arena.experiments.parameters import Parameter, Value, refuse_odd
from arena.ratings.clop import Clop, Trial
from arena.ratings.contests import Floats
from arena.ratings.sequential import SequentialTest
from arena.records.key import Entrant, Pairing
from arena.results.sources import Sources
from arena.results.store.reader import Results, open_results
from arena.results.store.setup import Setup
from arena.spades.layout import Layout
from arena.tournament.config.settings import MAX_GAMES, Tournament
from arena.tournament.formats.base import FixedFormat, scores_of

DEFAULT_GAMES, FEWEST_GAMES = 2000, 40
_SEARCH_SHARE = 0.75
# Each trial starts new processes, which cost about as much as this many sets of single hands.
_SETS_A_TRIAL = {"hands": 40, "games": 6}
_FIRST_TRIALS, _MOST_TRIALS = 8, 200
# A test of 0 against 20 Elo usually ends when its interval reaches about this far each way.
_SETTLED_DOUBT = 14
# Bad starting values can make a game ten times as long, which must not do the same to the budget.
_MOST_HANDS_A_GAME = 10
_RIVAL = "opponent"


class Tuning(Struct):
    """A search's result, as the public JSON.

    `test` compares `best` with `start`, and is None if they are the same. If the search found no
    gain and has too little to go on, `more_needed` says how many times as large its budget should
    be.
    """

    bot: str
    best: dict[str, Value]
    start: dict[str, Value]
    gain: bool
    test: Comparison | None
    trials: int
    hands: int
    curves: list[Curve]
    more_needed: int | None


class Budget(NamedTuple):
    games: int | None = None
    seconds: float | None = None


class _Trials(FixedFormat):
    def __init__(self, pairs: Sequence[tuple[str, str]], setup: Setup, layout: Layout) -> None:
        super().__init__(setup.entrants, layout, setup.sets)
        named = {entrant.name: entrant for entrant in setup.entrants}
        self.pairs = [(named[one], named[other]) for one, other in pairs]

    def meetings(self) -> int:
        return len(self.pairs)

    def pairings(self) -> Iterator[Pairing]:
        return (Pairing.of((one,), (other,)) for one, other in self.pairs)


class Tuner:
    """A search for the best values of the first entry in `settings`.

    If there is a second entry, trials play against it. Otherwise they play against each other.
    `status` says how far the search has got.
    """

    def __init__(
        self, settings: Tournament, parameters: Sequence[Parameter], experiment: Experiment
    ) -> None:
        refuse_odd(parameters)
        if settings.teams:
            raise InputError(f"{settings.source}: a tuned bot partners itself. Leave out `teams`.")
        self.status = "the first games"
        self._bot, *self._rivals = settings.entries
        # A rival plays in every batch, and a function needs a version to be known again.
        self._rivals = [
            replace(rival, name=_RIVAL, version=rival.version or secrets.token_hex())
            if rival.function
            else replace(rival, name=_RIVAL)
            for rival in self._rivals
        ]
        self._settings = replace(settings, format="compare")
        self._parameters, self._experiment = parameters, experiment
        self._start = {parameter.name: parameter.start for parameter in parameters}
        self._trials: list[Trial] = []
        self._hands = 0

    def _variant(self, name: str, values: dict[str, Value]) -> Entry:
        if function := self._bot.function:
            return Entry(name, function=partial(function, **values))
        by_flag = [parameter for parameter in self._parameters if parameter.how == "argument"]
        args = [word for parameter in by_flag for word in parameter.words(values[parameter.name])]
        by_variable = [parameter for parameter in self._parameters if parameter not in by_flag]
        env = {parameter.name: str(values[parameter.name]) for parameter in by_variable}
        return varied(self._bot, args, env, name)

    def _values(self, point: Floats) -> dict[str, Value]:
        return {
            parameter.name: parameter.at(share)
            for parameter, share in zip(self._parameters, point, strict=True)
        }

    def _clop(self) -> Clop:
        return Clop([parameter.axis for parameter in self._parameters], self._trials)

    def tune(self, budget: Budget, by: By, fresh: bool = False) -> Tuning:
        experiment, began, seconds = self._experiment, monotonic(), budget.seconds or math.inf
        games = budget.games or (MAX_GAMES if budget.seconds else DEFAULT_GAMES)
        start = self._variant("start", self._start)
        entries = (start, *(self._rivals or [replace(start, name=_RIVAL)]))
        settings = replace(self._settings, entries=entries, games=games)
        if by == "hands":
            settings, fresh = experiment.fit_scorer(settings, fresh), False
            settings = replace(settings, games=min(settings.games, games * _MOST_HANDS_A_GAME))
            self._refuse_if_it_never_plays(bool(experiment.scorer))
        left = settings.games - self._search(settings, began + seconds * _SEARCH_SHARE, fresh)

        fit = Fit(self._parameters, self._trials) if self._trials else None
        best, test = self._values(fit.best) if fit else self._start, None
        if best != self._start and experiment.run.finished:
            self.status, experiment.deadline = "testing the best values", began + seconds
            entries = (self._variant("best", best), start)
            final = replace(settings, entries=entries, games=max(2, left - left % 2))
            test = experiment.run_test(final, SequentialTest(0, 20))
        gain = test is not None and test.verdict == "stronger"
        return Tuning(
            bot=self._bot.name,
            best=best,
            start=self._start,
            gain=gain,
            test=test,
            trials=len(self._trials),
            hands=self._hands + (test.hands if test else 0),
            curves=fit.curves() if fit else [],
            more_needed=None
            if gain or not experiment.run.finished
            else _more_needed(fit, test, self._hands),
        )

    def _refuse_if_it_never_plays(self, has_played: bool) -> None:
        if self._experiment.run.finished and not has_played:
            raise NeverPlays(Sources(self._experiment.files))

    def _search(self, settings: Tournament, deadline: float, fresh: bool) -> int:
        """Play batches of trials, and return how many games of the budget they used."""
        used, experiment = 0, self._experiment
        usual = _SETS_A_TRIAL["hands" if settings.starts else "games"]
        pace = 0.0
        for batch in count():
            # Sets and trials both grow, so that a long search has few pauses and fills a cluster.
            sets, began = usual + usual * batch // 8, monotonic()
            trials = min(_FIRST_TRIALS + batch * batch // 16, _MOST_TRIALS)
            room = int(settings.games * _SEARCH_SHARE - used) // (2 * sets)
            if pace:
                room = min(room, int(min((deadline - began) / pace, MAX_GAMES)) // (2 * sets))
            if not experiment.run.finished or (batch and room < 1):
                return used
            if room < 2 and not batch:
                room, sets = 2, max(1, int(settings.games * _SEARCH_SHARE) // 4)
            self.status = f"{len(self._trials):,} trials"
            self._play_batch(settings, batch, trials, min(trials, room), sets, fresh and not batch)
            used += 2 * sets * min(trials, room)
            if room < trials:
                return used
            pace = (monotonic() - began) / (2 * sets * trials)
        raise AssertionError

    def _play_batch(
        self, settings: Tournament, batch: int, size: int, taken: int, sets: int, fresh: bool
    ) -> None:
        """Draw a batch of `size` trials, and play the first `taken` of them."""
        points = self._clop().sample(np.random.default_rng(batch), 2 * size).reshape(size, 2, -1)
        entries, pairs, first = [], [], len(self._trials)
        for number, both in enumerate(points[:taken], first + 1):
            sides = zip("a" if self._rivals else "ab", both, strict=False)
            own = [self._variant(f"trial {number}{side}", self._values(at)) for side, at in sides]
            entries += own
            pairs.append((own[0].name, own[1].name if own[1:] else _RIVAL))
        tournament = replace(settings, entries=(*entries, *self._rivals), games=2 * sets)
        path = self._experiment.play(tournament, partial(_Trials, pairs), fresh)
        with open_results(path) as results:
            played = _Trials(pairs, results.setup, settings.layout).pairs
            for (point, rival), pair in zip(points, played, strict=False):
                if gains := self._gains(results, *pair, sets):
                    self._trials.append(
                        Trial(point, None if self._rivals else rival, np.array(gains))
                    )
        self._refuse_if_it_never_plays(self._hands > 0)

    def _gains(self, results: Results, one: Entrant, other: Entrant, sets: int) -> list[float]:
        scores = list(islice(scores_of(results, one, other), sets))
        self._hands += sum(score.hands for score in scores)
        if scorer := self._experiment.scorer:
            return list(islice(scorer.gains(results, one, other, 0), sets))
        return [score.points / 2 - 0.5 for score in scores]


def _more_needed(fit: Fit | None, test: Comparison | None, search_hands: int) -> int | None:
    """Return the factor by which the budget should grow, for the search or its last test.

    Return None if both had enough.
    """
    factor = fit.more_needed() if fit else 10
    if test and test.verdict == "undecided":
        doubt = (test.elo_high - test.elo_low) / 2
        # A search that overran its time has left the test less than its share.
        its_share = max(1, test.hands, search_hands * (1 - _SEARCH_SHARE) / _SEARCH_SHARE)
        factor = max(factor or 2, (doubt / _SETTLED_DOUBT) ** 2 * test.hands / its_share)
    return None if factor is None else int(float(f"{factor:.1g}"))


class NeverPlays(InputError):
    """The error for a tuned bot that finished no hand. `sources` have the faults that say why."""

    def __init__(self, sources: Sources) -> None:
        super().__init__("It finished no hand. Does it take these parameters, passed in this way?")
        self.sources = sources
