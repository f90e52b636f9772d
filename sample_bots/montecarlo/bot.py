"""Imagines the hidden cards, plays each move out by rules of thumb, and makes the best on average.

All that it knows of the rules comes from the arena's `State`: see docs/library.md.
"""

import random
from typing import Any

from arena import Rules, State, run_bot

# Cards played in thought for one decision. It is not a time, so that games repeat exactly.
WORK = 20_000
# Points by which the rules of thumb lead from the start, so that noise doesn't overrule them.
HEAD_START = 30
# Points taken off each imagined nil, since real opponents attack one harder than these do.
NIL_DOUBT = 40

RANK: dict[str, int] = {}
WORTH: dict[str, int] = {}
KING = 13


def learn_ranks(deck: list[str]) -> None:
    """The top card of each suit is 14, as an ace is. House rules put other spades above that."""
    for place, card in enumerate(deck):
        RANK[card] = 14 - sum(other[1] == card[1] for other in deck[place + 1 :])
        WORTH[card] = RANK[card] + 20 * (card[1] == "S")


def usual_card(state: State, legal: list[str]) -> str:
    seat, bids, winner = state.seat, state.bids, state.winner
    legal.sort(key=WORTH.__getitem__)
    if winner is None:
        highest = max(legal, key=RANK.__getitem__)
        covers = bids[(seat + len(state.scores)) % len(bids)] == 0
        cashes = RANK[highest] > KING and 0 not in bids
        return highest if bids[seat] and (covers or cashes) else legal[0]
    winners = state.beats(legal)
    is_ours = state.team_of(winner) == state.team_of(seat)
    if not bids[seat] or not (bids[winner] or is_ours):  # keep a nil, or leave one to fail
        return max(set(legal).difference(winners), key=WORTH.__getitem__, default=legal[0])
    is_last = len(state.trick) == len(bids) - 1
    is_safe = is_last or WORTH[state.trick[(winner - state.leader) % len(bids)]] >= KING - 1
    if not winners or (is_ours and bids[winner] and is_safe):
        return legal[0]
    return winners[0] if is_last or winners[0][1] != state.trick[0][1] else winners[-1]


def usual_move(state: State) -> Any:
    legal = state.legal()
    if len(legal) == 1:
        return legal[0]
    if None not in state.bids:
        if state.is_passing:
            return (min if state.bids[state.seat] else max)(legal, key=WORTH.__getitem__)
        return usual_card(state, legal)
    if isinstance(legal[0], int):
        hand = state.hands[state.seat]
        spades = sum(card[1] == "S" for card in hand)
        tricks = sum(RANK[card] >= KING for card in hand) + max(0, spades - len(hand) // 4)
        return min(filter(None, legal), key=lambda bid: abs(bid - tricks * 4 // len(state.bids)))
    if "keep" in legal:
        return "keep" if WORTH[state.request()["card"]] >= KING else "discard"
    return "look"


def choose(request: dict[str, Any], rules: Rules) -> Any:
    rng, legal = random.Random(request["seed"]), request["legal"]
    learn_ranks(rules.deck)
    usual = usual_move(State.sample(request, rules, rng))
    if len(legal) == 1 or request["type"] not in ("bid", "pass", "play"):
        return usual
    if request["type"] == "bid":
        legal = [bid for bid in legal if bid == 0 or abs(bid - usual) <= 2]
    totals = {move: HEAD_START * (move == usual) for move in legal}
    work = min(WORK, 50 * request["time_ms"]) * (3 if request["type"] == "bid" else 1)
    for _ in range(min(100, work // (len(legal) * len(request["hand"]) * rules.players))):
        world = State.sample(request, rules, rng)
        for move in legal:
            state = world.copy()
            state.apply(move)
            while not state.is_over:
                state.apply(usual_move(state))
            points = state.points.copy()
            totals[move] += points.pop(state.team_of(request["seat"])) - max(points)
            totals[move] -= NIL_DOUBT * (move == 0)
    return max(totals, key=totals.__getitem__)


if __name__ == "__main__":
    run_bot(choose)
