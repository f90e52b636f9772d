"""Teaches bot.py by self-play, from random weights: python train.py [ROUNDS]

Each round plays a batch of deals twice, with different dice. A team's cards become likelier if it
took more tricks than it did in the other playing. The bids are a least-squares fit to the tricks.
"""

import os
import sys

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # on arrays this small, threads only contend

import numpy as np
from bot import CARD_FACTS, DECK, WEIGHTS, Array, Weights, card_facts, hand_facts, judge

from arena.learn import Batch

HANDS, HIDDEN, RATE = 512, 32, 0.01
rng = np.random.default_rng(1)


def play_out(weights: Weights, batch: Batch) -> tuple[Array, ...]:
    """A line for each card that was legal: its facts, hidden layer, surprise, row and team."""
    lines = []
    while not batch.done.all():
        rows, cards = np.nonzero(batch.legal)
        facts = card_facts(batch.observe(), rows, cards)
        scores, hidden = judge(weights, facts)
        firsts = np.searchsorted(rows, np.arange(HANDS))
        odds = np.exp(scores - np.maximum.reduceat(scores, firsts)[rows])
        chances = odds / np.add.reduceat(odds, firsts)[rows]
        noisy = np.full((HANDS, DECK), -np.inf)
        noisy[rows, cards] = scores + rng.gumbel(size=len(rows))
        chosen = noisy.argmax(1)
        lines.append((facts, hidden, (cards == chosen[rows]) - chances, rows, batch.seat[rows] % 2))
        batch.step(chosen)
    return tuple(map(np.concatenate, zip(*lines, strict=True)))


def play_round(weights: Weights) -> tuple[Weights, Array, Array]:
    """The policy's gradient. Then the facts of each hand dealt, and the tricks that it took."""
    first, hands = Batch("classic", HANDS, rng, dealer=3), []
    for _ in range(4):
        hands.append(hand_facts(first.observe()))
        first.step(np.full(HANDS, DECK + 3))  # the cards are played with no eye to the bids
    second = first.copy()
    both = play_out(weights, first), play_out(weights, second)
    gain = (first.taken - second.taken).reshape(HANDS, 2, 2).sum(1, dtype=np.float32)
    gradient = {name: np.zeros_like(each) for name, each in weights.items()}
    for sign, (facts, hidden, surprise, rows, teams) in zip((1, -1), both, strict=True):
        pull = sign * gain[rows, teams] * surprise
        back = np.outer(pull, weights["out"]) * (hidden > 0)
        gradient["out"] += pull @ hidden
        gradient["in"] += facts.T @ back
        gradient["bias"] += back.sum(0)
    return gradient, np.vstack(hands), first.taken.T.ravel()


def train(rounds: int) -> Weights:
    shapes = {"in": (CARD_FACTS, HIDDEN), "bias": (HIDDEN,), "out": (HIDDEN,)}
    weights = {name: rng.normal(0, 0.3, shape).astype(np.float32) for name, shape in shapes.items()}
    power = {name: np.zeros_like(each) for name, each in weights.items()}
    latest: list[tuple[Array, Array]] = []
    for done in range(1, rounds + 1):
        gradient, hands, tricks = play_round(weights)
        for name, each in gradient.items():  # RMSProp
            power[name] += (each**2 - power[name]) / min(done, 20)
            weights[name] += RATE * each / (np.sqrt(power[name]) + 1e-6)
        latest = [*latest[-19:], (hands, tricks)]
        if done % 50 == 0:
            print(f"{done} of {rounds} rounds", flush=True)
    hands, tricks = map(np.concatenate, zip(*latest, strict=True))
    return weights | {"bid": np.linalg.lstsq(hands, tricks)[0]}


if __name__ == "__main__":
    np.savez(WEIGHTS, allow_pickle=False, **train(int(sys.argv[1]) if sys.argv[1:] else 400))
