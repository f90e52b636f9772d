"""The margin per hand, split into the parts that make it up. It is exact."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from arena.records.replay import Replay
from arena.results.store.reader import Results
from arena.review.counts import Counts
from arena.review.games import Played
from arena.spades.scoring import contract_points, nil_points
from arena.spades.state import State

PARTS = ("contracts_made", "contracts_lost", "nils", "bags")


class Points(NamedTuple):
    """A bot's margin per hand, in parts.

    `parts` add up to the margin, so the opponents' parts have their signs turned. `counts` come
    from the same hands.
    """

    games: int
    hands: int
    parts: dict[str, float]
    counts: Counts

    @property
    def margin(self) -> float:
        return sum(self.parts.values())


def points_of(results: Results, games: Sequence[Played]) -> Points:
    """Return where the bot's points went. Each of its seats counts once, as in `--stats`."""
    own: Counter[str] = Counter()
    others: Counter[str] = Counter()
    hands = turns = 0
    counts = Counts(results.terms.rules)
    teams = results.terms.layout.teams
    for game in games:
        for hand in Replay(results.terms, results.record(game.game)).hands():
            if not hand.is_over:
                continue
            hands, turns = hands + 1, turns + len(game.seats)
            counts.add(hand, game.seats)
            for team in range(teams):
                with_it = sum(hand.team_of(seat) == team for seat in game.seats)
                for part, points in zip(PARTS, _parts(hand, team), strict=True):
                    own[part] += points * with_it
                    others[part] -= points * (len(game.seats) - with_it)
    turns = turns or 1
    parts = {part: own[part] / turns for part in PARTS}
    parts |= {f"opponent_{part}": others[part] / turns / (teams - 1) for part in PARTS}
    return Points(len(games), hands, parts, counts)


def _parts(hand: State, team: int) -> tuple[int, int, int, int]:
    rules, score = hand.rules, hand.result[team]
    contract = contract_points(rules, score.contract, score.made)
    on_nil = [seat for seat in rules.layout.partners[team] if not hand.bids[seat]]
    nils = nil_points(rules, on_nil, hand.taken, hand.blind)
    return max(contract, 0), min(contract, 0), nils, score.points - contract - nils
