"""A measure of how badly the other seats played, so that the judge can allow for it.

A nil that strong opponents would break is no mistake against opponents who let it through. A low
bid is worse beside a partner who also bids low.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from statistics import fmean

from arena.records.replay import Decision, Replay
from arena.referee.ask import Interview
from arena.results.store.reader import Results
from arena.review.choice import Choice
from arena.review.games import Played
from arena.review.judgement import worth_of_moves
from arena.spades.decisions import BID, PLAY

Slips = dict[str, float]

# How many cards are weighed in each role. Every third is taken, so they come from many hands.
_MOST_CARDS, _LEAST_CARDS, _EVERY = 120, 20, 3
_MOST_GAMES, _MOST_NILS, _MOST_BIDS = 10, 30, 60
# For a role that the opponents seldom had, their share of slips with no nil is multiplied by this.
# Simple bots play their own nils well, and are at their worst against another's.
_HARDNESS = {"on_nil": 0.2, "covering": 0.6, "against_nil": 1.5}
# This many sound bids are added to each average, so that one wild bid proves little.
_SOUND_BIDS = 2
# Beside a partner who is expected to bid wildly, no bid could be a mistake: all would be set.
_MOST_BIAS = 1


class SlipMeter:
    """A meter of the other seats' slips. Put `interviews` to a judge, and then read `slips`."""

    def __init__(self, results: Results, games: Iterable[Played]) -> None:
        self._results, self._games = results, list(games)[:_MOST_GAMES]
        self._rules = results.terms.rules
        self._card_losses: list[tuple[str, float, float]] = []
        self._bid_errors: dict[str, list[int]] = defaultdict(list)

    def interviews(self) -> Iterator[Interview]:
        seen = Counter[str]()
        for played in self._games:
            own_teams = {seat % self._rules.layout.teams for seat in played.seats}
            for decision in Replay(
                self._results.terms, self._results.record(played.game)
            ).decisions():
                state = decision.state
                if len(state.moves) == 1:
                    continue
                name = self._sort_of(decision, own_teams, played)
                if not name:
                    continue
                seen[name] += 1
                if state.kind is BID:
                    if seen[name] <= (_MOST_BIDS if decision.move else _MOST_NILS):
                        yield self._weigh_bid(name, decision)
                elif seen[name] % _EVERY == 0 and seen[name] <= _EVERY * _MOST_CARDS:
                    yield self._weigh_card(name, decision)

    def slips(self) -> Slips:
        """Return the `slips` of the protocol's `review` notice."""
        slips = {
            name: round(_within_limit(sum(errors) / (len(errors) + _SOUND_BIDS)), 2)
            for name, errors in sorted(self._bid_errors.items())
        }
        roles = Counter(role for role, _, _ in self._card_losses)
        for role, hardness in _HARDNESS.items():
            if roles[role] >= _LEAST_CARDS:
                slips[role] = round(min(1, self._share(role)), 2)
            elif roles["no_nil"] >= _LEAST_CARDS:
                slips[role] = round(min(1, hardness * self._share("no_nil")), 2)
        return slips

    def _sort_of(self, decision: Decision, own_teams: set[int], played: Played) -> str | None:
        """Return the name of the slip that a decision is evidence for, if any."""
        state = decision.state
        if state.team_of(state.seat) in own_teams:
            partner = self._rules.layout.partner_of(state.seat)
            is_partner = partner != state.seat and partner in played.seats
            return "partner_bids" if is_partner and state.kind is BID and decision.move else None
        if state.kind is BID:
            return "opponent_bids" if decision.move else "nil_bids"
        if state.kind is PLAY and decision.move:
            return Choice(self._rules, decision.request, "", "").role
        return None

    def _weigh_card(self, role: str, decision: Decision) -> Interview:
        assert decision.move is not None
        worth = yield from worth_of_moves(self._rules, decision.request, decision.move)
        if (made := worth.get(str(decision.move))) is not None:
            best = max(worth.values())
            self._card_losses.append((role, best - made, best - fmean(worth.values())))

    def _weigh_bid(self, name: str, decision: Decision) -> Interview:
        bid = int(decision.move or 0)
        worth = yield from worth_of_moves(self._rules, decision.request, bid)
        if str(bid) in worth:
            best = int(max(worth, key=worth.__getitem__))
            if not bid:
                self._bid_errors[name].append(1 if best else 0)
            elif best:
                self._bid_errors[name].append(bid - best)

    def _share(self, role: str) -> float:
        """Return the share of random cards that would lose as much as the opponents' cards did."""
        # Sorted, so that the sums don't depend on which judge answered first.
        found = sorted(losses for losses in self._card_losses if losses[0] == role)
        real, at_random = sum(losses[1] for losses in found), sum(losses[2] for losses in found)
        return real / at_random if at_random else 0


def _within_limit(bias: float) -> float:
    return max(-_MOST_BIAS, min(_MOST_BIAS, bias))
