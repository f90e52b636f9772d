"""A ladder: batch after batch of the games that tell the most about the ratings.

Each revision gets its `sets` as fast as they can be played. A site's ladder then goes on slowly
with the entrants whose ratings are not yet settled. Once all are, it plans nothing until the field
changes, so its file grows with the uploads and not with time.
"""

from collections import Counter
from collections.abc import Iterator

from arena.ratings.matchmaking import Matchmaker
from arena.records.key import Pairing
from arena.results.outcomes import retired_name
from arena.results.store.follower import Follower
from arena.results.store.setup import Setup
from arena.results.tables.totals import Totals
from arena.spades.layout import Layout
from arena.tournament.formats.base import Format, Match, Planner

# The fit is cubic in the revisions, so only the latest of the retired ones stay in it.
MAX_RETIRED = 500
# The matches in a batch, for each entrant and in all. More matches would allow better choices of
# opponent, but each match starts processes.
_MATCHES_EACH, _MOST_MATCHES = 4, 400
# The matches in a batch, and the sets in a match, once every revision has had its `sets`.
_IDLE_MATCHES, _IDLE_SETS = 8, 2
# The ladder then rests before each batch: for each set, one second per this many stored games.
# So a revision that is soon replaced gets few games beyond its `sets`.
_GAMES_PER_SECOND_OF_REST = 5000
# A rating this close is settled. One bot may suit another by nearly as much, so a closer one would
# tell more about the opponents that were chosen than about the bot.
SETTLED_ELO = 40
# A rating is also settled after this many games, since a bot that is far from all the others
# would never get within SETTLED_ELO.
SETTLED_GAMES = 1000


class Ladder(Format):
    is_adaptive = True

    def __init__(self, setup: Setup, layout: Layout) -> None:
        super().__init__(setup.entrants, layout, setup.sets)
        self._is_endless = setup.is_endless
        self._last_versions = {e.name: retired_name(e.name, e.revision) for e in setup.retired}

    def meetings(self) -> int:
        return 0 if self._is_endless else len(self.entrants) // self.layout.teams

    def rest_s(self, scores: Planner) -> float:
        outcomes = scores.so_far().outcomes
        if not self._is_endless or min(self._sets_played(Totals(outcomes))) < self.sets:
            return 0
        return self._idle_matches() * _IDLE_SETS * outcomes.games / _GAMES_PER_SECOND_OF_REST

    def plan(self, scores: Planner) -> Iterator[Match]:
        so_far, present = scores.so_far(), set(self.entrants)
        # A batch that was cut short is finished first, or its replays would stay hidden.
        unfinished = [
            pairing for pairing in so_far.unfinished if present.issuperset(pairing.entrants)
        ]
        due = Counter(dict.fromkeys(sorted(unfinished, key=lambda pairing: pairing.name), 0))
        batch = due or self._batch(so_far)
        return iter([_match(so_far, pairing, more) for pairing, more in batch.items()])

    def _sets_played(self, totals: Totals) -> list[int]:
        return [totals.games_of(entrant.name) // self.layout.teams for entrant in self.entrants]

    def _idle_matches(self) -> int:
        return min(_IDLE_MATCHES, len(self.entrants) // self.layout.teams)

    def _batch(self, so_far: Follower) -> Counter[Pairing]:
        totals = Totals(so_far.outcomes)
        # A batch adds half to an entrant's sets, so opponents are chosen anew as its rating firms.
        wanted = [min(self.sets - sets, max(1, sets // 2)) for sets in self._sets_played(totals)]
        batch: Counter[Pairing] = Counter()
        if max(wanted) <= 0 and not self._is_endless:
            return batch
        matchmaker, teams = self._matchmaker(totals), self.layout.teams
        sizes = [-(-sets // _MATCHES_EACH) for sets in wanted]

        def seat(entrant: int, sets: int, alone: bool = False) -> None:
            table = [entrant, *matchmaker.choose(entrant, teams - 1, sets * teams, alone)]
            batch[Pairing.of(*((self.entrants[member],) for member in table))] += sets
            for member in table:
                wanted[member] -= sets

        if max(wanted) <= 0:
            unsettled = self._unsettled(totals, matchmaker)
            for _ in range(self._idle_matches() if unsettled else 0):
                seat(max(unsettled, key=matchmaker.doubts().__getitem__), _IDLE_SETS, alone=True)
        while max(wanted) > 0 and len(batch) < _MOST_MATCHES:
            doubts = matchmaker.doubts().tolist()
            entrant = max((n for n, sets in enumerate(wanted) if sets > 0), key=doubts.__getitem__)
            seat(entrant, min(sizes[entrant], wanted[entrant]))
        return batch

    def _unsettled(self, totals: Totals, matchmaker: Matchmaker) -> list[int]:
        margins = matchmaker.margins()
        return [
            number
            for number, entrant in enumerate(self.entrants)
            if margins[number] > SETTLED_ELO and totals.games_of(entrant.name) < SETTLED_GAMES
        ]

    def _matchmaker(self, totals: Totals) -> Matchmaker:
        numbers = dict(totals.numbers)
        playing = [numbers.setdefault(entrant.name, len(numbers)) for entrant in self.entrants]
        versions = [
            (numbers[name], numbers[last])
            for name, last in self._last_versions.items()
            if name in numbers and last in numbers
        ]
        return Matchmaker(len(numbers), totals.contests, playing, versions)


def _match(so_far: Follower, pairing: Pairing, more: int) -> Match:
    found = so_far.pairings.get(pairing)
    begun = found.sets_begun if found else 0
    return Match(pairing, range(begun if more else 0, begun + more))
