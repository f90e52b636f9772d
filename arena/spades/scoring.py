"""What a hand is worth to one team."""

from collections.abc import Container, Sequence

from msgspec import Struct

from protocol.messages import Rules


class Score(Struct, frozen=True, gc=False):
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

    points = _nil_points(rules, nils, taken, blind) if nils else 0
    if rules.failed_nil_tricks == "count":
        tricks, new_bags = tricks + nil_tricks, 0
    else:
        new_bags = nil_tricks

    made = tricks >= contract
    if made:
        new_bags += tricks - contract
    points += (10 if made else -10) * contract + new_bags

    bags += new_bags
    if rules.bag_limit:
        penalties, bags = divmod(bags, rules.bag_limit)
        points -= penalties * rules.bag_penalty
    return Score(points, bags, new_bags, contract, made)


def _nil_points(rules: Rules, nils: list[int], taken: Sequence[int], blind: Container[int]) -> int:
    if rules.double_nil is not None and len(nils) == 2 and not any(s in blind for s in nils):
        return 0 if any(taken[seat] for seat in nils) else rules.double_nil
    points = 0
    for seat in nils:
        stake = (rules.blind_nil or 0) if seat in blind else rules.nil
        points += -stake if taken[seat] else stake
    return points
