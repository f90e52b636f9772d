"""Scoring: what a hand is worth to one team, and when the scores end the game."""

from collections.abc import Container, Sequence
from typing import Literal, NamedTuple

from arena.spades.rules import Rules

End = Literal["target", "mercy", "hand_limit", "time_limit", "forfeit"]


class Score(NamedTuple):
    points: int
    bags: int  # the team's counter after the hand
    new_bags: int
    contract: int
    made: bool


def score_team(
    rules: Rules,
    seats: Sequence[int],
    bids: Sequence[int],
    taken: Sequence[int],
    blind: Container[int],
    bags: int,
) -> Score:
    contract = tricks = nil_tricks = 0
    nils = []
    for seat in seats:
        if bids[seat]:
            contract += bids[seat]
            tricks += taken[seat]
        else:
            nils.append(seat)
            nil_tricks += taken[seat]

    points = nil_points(rules, nils, taken, blind) if nils else 0
    if rules.failed_nil_tricks == "count":
        tricks, new_bags = tricks + nil_tricks, 0
    else:
        new_bags = nil_tricks

    made = tricks >= contract
    if made:
        new_bags += tricks - contract
    points += contract_points(rules, contract, made) + new_bags

    bags += new_bags
    if rules.bag_limit:
        penalties, bags = divmod(bags, rules.bag_limit)
        points -= penalties * rules.bag_penalty
    return Score(points, bags, new_bags, contract, made)


def nil_points(rules: Rules, nils: list[int], taken: Sequence[int], blind: Container[int]) -> int:
    if rules.double_nil is not None and len(nils) == 2 and not any(seat in blind for seat in nils):
        return 0 if any(taken[seat] for seat in nils) else rules.double_nil
    points = 0
    for seat in nils:
        stake = (rules.blind_nil or 0) if seat in blind else rules.nil
        points += -stake if taken[seat] else stake
    return points


def contract_points(rules: Rules, contract: int, made: bool) -> int:
    stake = 200 if rules.ten_for_200 and contract >= 10 else 10 * contract
    return stake if made else -stake


def end_of_game(rules: Rules, scores: Sequence[int], hands_played: int) -> End | None:
    ranked = sorted(scores)
    if rules.target is not None and ranked[-2] < ranked[-1] >= rules.target:
        return "target"
    if rules.mercy is not None and ranked[1] > ranked[0] <= rules.mercy:
        return "mercy"
    return "hand_limit" if hands_played >= rules.max_hands else None


def places_by_score(scores: Sequence[int]) -> list[int]:
    return [1 + sum(other > score for other in scores) for score in scores]
