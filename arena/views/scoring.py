"""The reasons for a hand's points, in words."""

from collections.abc import Container, Sequence

from arena.spades.rules import Rules
from arena.spades.scoring import contract_points, nil_points, score_team
from arena.spades.state import State
from arena.text import count


def reasons_in(hand: State) -> list[str]:
    """Return each team's `reasons_text`, or none if the hand is not over."""
    return [
        reasons_text(hand.rules, team, hand.bids, hand.taken, hand.blind, bags)
        for team, bags in enumerate(hand.bags_before if hand.is_over else ())
    ]


def reasons_text(
    rules: Rules,
    team: int,
    bids: Sequence[int],
    taken: Sequence[int],
    blind: Container[int],
    bags_before: int,
) -> str:
    """Return the parts of a team's points, such as `made 4 (+40), 2 bags (+2)`."""
    seats = rules.layout.partners[team]
    score = score_team(rules, seats, bids, taken, blind, bags_before)
    parts = []
    if score.contract:
        deed = "made" if score.made else "fell short of"
        parts.append(
            (f"{deed} {score.contract}", contract_points(rules, score.contract, score.made))
        )
    if nils := [seat for seat in seats if not bids[seat]]:
        fates = (
            f"{'blind nil' if seat in blind else 'nil'} {'failed' if taken[seat] else 'made'}"
            for seat in nils
        )
        parts.append((" and ".join(fates), nil_points(rules, nils, taken, blind)))
    if score.new_bags:
        parts.append((count(score.new_bags, "bag"), score.new_bags))
    if penalty := score.points - sum(points for _, points in parts):
        parts.append((f"penalty for {count(bags_before + score.new_bags, 'bag')} in all", penalty))
    return ", ".join(f"{words} ({points:+d})" for words, points in parts)
