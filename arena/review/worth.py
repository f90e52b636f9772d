"""The worth that a hand's losses would have at the start of an even game.

A plain sum of lost chances would flatter a weak bot, which soon has no chance left to lose. It
would also be swamped by a few last hands, on which the whole game turns.
"""

import math

from arena.spades.decisions import Request
from arena.spades.rules import Rules

# A lead wanders like a random walk. These are the usual gain of all the teams together in a hand,
# and the swing in one hand that changes the odds by a factor of e.
_POINTS_A_HAND, _SWING = 136, 50
# The stake is never 0, so that a judge whose values are all 0 or 1 still gives a loss.
LEAST_STAKE = 0.002


def point_worth(rules: Rules) -> float:
    """Return the share of a win that one point is worth, at the start of an even game."""
    even = 1 / rules.layout.teams
    return even * (1 - even) / (_SWING * math.sqrt(_hands_left(rules, 0, 0)))


def stake_of(rules: Rules, chance: float) -> float:
    """Return the weight of a hand that begins with this chance of winning. It is 1 when even."""
    even = 1 / rules.layout.teams
    return max(LEAST_STAKE, chance * (1 - chance) / (even * (1 - even)))


def earliness_of(rules: Rules, request: Request) -> float:
    """Return the factor that scales a lost chance down, where the end of the game is near."""
    left = _hands_left(rules, request["hand_number"] - 1, max(request["scores"]))
    return math.sqrt(min(1, left / _hands_left(rules, 0, 0)))


def _hands_left(rules: Rules, played: int, top_score: int) -> float:
    if not rules.target:
        return rules.max_hands - played
    to_target = max(0, rules.target - top_score) * rules.layout.teams / _POINTS_A_HAND
    return min(rules.max_hands - played, to_target + 0.6)
