"""A four-player policy, as an ordinary bot. train.py makes its weights.npz."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena import Rules, learn, run_bot

Array = NDArray[Any]
Weights = dict[str, Array]

WEIGHTS = Path(__file__).with_name("weights.npz")
FIELD = learn.fields("classic")
DECK, RANKS = 52, 13
SUIT, RANK = np.divmod(np.arange(DECK), RANKS)
SAME_SUIT = np.equal.outer(SUIT, SUIT).astype(np.float32)
HIGHER = SAME_SUIT * np.greater.outer(RANK, RANK)
CARD_FACTS = 21


def hand_facts(seen: Array) -> Array:
    """Which cards it holds, and how many suits it has of each length, with spades apart."""
    hand = seen[:, FIELD["hand"]]
    lengths = hand.reshape(-1, 4, RANKS).sum(2)[:, :, None] == np.arange(9)
    return np.hstack([hand, lengths[:, :3].sum(1), lengths[:, 3]])


def bids(weights: Weights, seen: Array) -> Array:
    """A little under the tricks that it expects, since a missed bid costs more than a spare."""
    expected: Array = hand_facts(seen) @ weights["bid"]
    return np.rint(expected - 0.3).clip(1, RANKS).astype(int)


def card_facts(seen: Array, rows: Array, cards: Array) -> Array:
    """One network judges every card, so what it learns of one holds for the others."""
    hand, winners = seen[:, FIELD["hand"]], seen[:, FIELD["winners"]]
    out = 1 - hand - seen[:, FIELD["played"]].reshape(-1, 4, DECK).sum(1)
    above = (out @ HIGHER)[rows, cards]
    own = (RANK[cards] / RANKS, SUIT[cards] == 3, winners[rows, cards], above == 0, above / 6)
    suit = (hand @ SAME_SUIT, out @ SAME_SUIT, hand @ HIGHER, hand @ HIGHER.T)
    voids = seen[:, FIELD["voids"]].reshape(-1, 4, 4)[rows, 1:, SUIT[cards]]
    table = (seen[rows, FIELD["leader"]], seen[rows, FIELD["winning"]], hand.sum(1)[rows] / RANKS)
    counts = (each[rows, cards] / 4 for each in suit)
    return np.column_stack([*own, *counts, voids, *table]).astype(np.float32)


def judge(weights: Weights, facts: Array) -> tuple[Array, Array]:
    """Each card's score, and the hidden layer that gave it."""
    hidden = np.maximum(facts @ weights["in"] + weights["bias"], 0)
    return hidden @ weights["out"], hidden


@cache
def trained() -> Weights:
    with np.load(WEIGHTS) as saved:
        return dict(saved)


def choose(request: dict[str, Any], rules: Rules) -> Any:
    seen = learn.encode(request, rules)[None]
    if request["type"] == "bid":
        return bids(trained(), seen)[0]
    cards = np.flatnonzero(learn.mask(request, rules))
    scores, _ = judge(trained(), card_facts(seen, np.zeros_like(cards), cards))
    return learn.actions(rules)[cards[scores.argmax()]]


if __name__ == "__main__":
    run_bot(choose)
