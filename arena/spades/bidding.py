"""The bids that the house rules allow, and who passes cards once the bids are made."""

from collections.abc import Container, Iterator, Sequence

from arena.spades.rules import Rules

SUICIDE_BID = 4


def legal_bids(rules: Rules, bids: Sequence[int | None], seat: int, spades: int) -> list[int]:
    """Return the bids that a seat may make. `spades` is the number of spades that it holds."""
    if rules.bidding == "mirror":
        return [spades]
    if rules.bidding == "whiz":
        return sorted({0, spades})
    layout, least = rules.layout, rules.min_team_bid or 0
    partner_bid = bids[layout.partner_of(seat)] if layout.team_size > 1 else 0
    if rules.bidding == "suicide":
        high = [*range(max(SUICIDE_BID, least), layout.cards_each + 1)]
        if partner_bid is None:
            return [0, *high]
        return [0] if partner_bid else high
    lowest = 0 if partner_bid is None else max(0, least - partner_bid)
    lowest = max(lowest, 0 if rules.allow_nil else 1)
    return [*range(lowest, layout.cards_each + 1)]


def pass_size(rules: Rules, is_blind: bool) -> int:
    return (rules.blind_nil_pass if is_blind else None) or rules.nil_pass or 0


def passes(
    rules: Rules, leader: int, bids: Sequence[int], blind: Container[int]
) -> Iterator[tuple[int, int]]:
    """Yield each seat that passes, in turn, with the number of cards that it passes."""
    done: set[int] = set()
    for seat in (*range(leader, rules.players), *range(leader)):
        if not bids[seat] and seat not in done and (size := pass_size(rules, seat in blind)):
            partner = rules.layout.partner_of(seat)
            done.add(partner)
            yield from ((seat, size), (partner, size))
