"""Dealing a batch. Hands are words by copy, seat and row, as `Batch` holds them."""

from collections.abc import Iterator

import numpy as np

from arena.learn.bits import BIT, Array
from arena.spades.layout import Layout
from arena.spades.sampling import Counts, Split, less


def shuffled_hands(layout: Layout, size: int, generator: np.random.Generator) -> Array:
    cards = _shuffled(list(layout.deck), size, generator).reshape(size, layout.players, -1)
    return _words(cards.swapaxes(0, 1), 1 + (len(set(layout.deck)) < len(layout.deck)))


def sampled_hands(split: Split, held: Array, generator: np.random.Generator) -> None:
    """Deal the hidden hands of `held` anew, as `Split.deal` does for one row."""
    size = held.shape[-1]
    if not split.piles:  # as at the last card of a hand
        return
    shares, times = zip(*_shares(split, 0, split.counts, size, generator), strict=True)
    ends = generator.permutation(np.repeat(np.cumsum(shares, 1), times, 0))
    piles = [_shuffled(pile, size, generator) for pile in split.piles]
    groups = [
        (np.arange(pile.shape[1]) >= ends[:, :, number, None]).sum(1)
        for number, pile in enumerate(piles)
    ]
    cards = np.hstack(piles)
    by_group = np.argsort(np.hstack(groups) + generator.random(cards.shape), 1)
    cards = np.take_along_axis(cards, by_group, 1)
    for group in split.groups:
        for seat, count in group.items():
            held[:, seat], cards = _words(cards[:, :count], len(held)), cards[:, count:]


def _shares(
    split: Split, group: int, left: Counts, rows: int, generator: np.random.Generator
) -> Iterator[tuple[tuple[Counts, ...], int]]:
    """What each group takes from each pile, and in how many of the rows."""
    if group == len(split.groups):
        yield (), rows
        return
    _, options, chances = split.choices(group, left)
    for taken, times in zip(
        options, generator.multinomial(rows, np.diff([0, *chances])), strict=True
    ):
        for later, count in (
            _shares(split, group + 1, less(left, taken), times, generator) if times else ()
        ):
            yield (taken, *later), count


def _shuffled(codes: list[int], size: int, generator: np.random.Generator) -> Array:
    """Sorted by random numbers that have the code in their lowest byte, which is quickest."""
    keys = generator.bit_generator.random_raw((size, len(codes))) << np.uint64(8)
    keys |= np.array(codes, np.uint64)
    keys.sort(1)
    return keys.astype(np.uint8)


def _words(codes: Array, decks: int) -> Array:
    """The last axis has a hand's cards."""
    cards = BIT.take(codes)
    once = np.bitwise_or.reduce(cards, -1)
    return np.stack([once, cards.sum(-1) - once] if decks > 1 else [once])
