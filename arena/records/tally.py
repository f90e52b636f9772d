"""A seat's totals over one game, kept so that statistics never replay a hand."""

from msgspec import Struct

from arena.spades.state import State


class Tally(Struct, array_like=True):
    """A seat's totals. Bids and nils are the seat's own, and the other figures are its team's."""

    hands: int = 0
    points: int = 0
    opponent_hands: int = 0  # one for each other team
    opponent_points: int = 0
    bid: int = 0
    nils: int = 0
    nils_made: int = 0
    contracts: int = 0
    contracts_made: int = 0
    bags: int = 0
    opponent_contracts: int = 0
    opponents_set: int = 0


def add_hand(tallies: list[Tally], hand: State) -> None:
    points = contracts = failed = 0
    for score in hand.result:
        points += score.points
        contracts += score.contract > 0
        failed += not score.made
    teams = len(hand.result)
    for seat, tally in enumerate(tallies):
        score = hand.result[seat % teams]
        tally.hands += 1
        tally.points += score.points
        tally.opponent_hands += teams - 1
        tally.opponent_points += points - score.points
        tally.bags += score.new_bags
        tally.opponent_contracts += contracts - (score.contract > 0)
        tally.opponents_set += failed - (not score.made)
        if score.contract:
            tally.contracts += 1
            tally.contracts_made += score.made
        if bid := hand.bids[seat]:
            tally.bid += bid
        else:
            tally.nils += 1
            tally.nils_made += not hand.taken[seat]
