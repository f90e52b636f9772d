"""Dealing a batch. Cards are their places in the sorted deck, with a row for each hand of play."""

from collections.abc import Iterator, Sequence

import numpy as np

from arena.learn.bits import Array, Deck
from arena.spades.sampling import Counts, Split, less


def shuffled(deck: Deck, codes: Sequence[int], size: int, generator: np.random.Generator) -> Array:
    """Return the cards in a new order for each row.

    They are sorted by random numbers that have the card in their lowest byte, which is quickest."""
    keys = generator.bit_generator.random_raw((size, len(codes))) << np.uint64(8)
    keys |= deck.place_of_code.take(list(codes)).astype(np.uint64)
    keys.sort(1)
    return keys.astype(np.uint8)


def sampled(
    deck: Deck, split: Split, size: int, generator: np.random.Generator
) -> dict[int, Array]:
    """Deal the hidden cards to their holders, as `Split.deal` does for one row."""
    if not split.piles:  # as at the last card of a hand
        return {}
    shares, times = zip(*_shares(split, 0, split.counts, size, generator), strict=True)
    ends = generator.permutation(np.repeat(np.cumsum(shares, 1), times, 0))
    piles = [shuffled(deck, pile, size, generator) for pile in split.piles]
    groups = [
        (np.arange(pile.shape[1]) >= ends[:, :, number, None]).sum(1)
        for number, pile in enumerate(piles)
    ]
    cards = np.hstack(piles)
    by_group = np.argsort(np.hstack(groups) + generator.random(cards.shape), 1)
    cards = np.take_along_axis(cards, by_group, 1)
    dealt = {}
    for group in split.groups:
        for holder, count in group.items():
            dealt[holder], cards = cards[:, :count], cards[:, count:]
    for seat in [~holder for holder in dealt if holder < 0]:  # its spades were dealt apart
        dealt[seat] = np.hstack([dealt[seat], dealt.pop(~seat)])
    return dealt


def _shares(
    split: Split, group: int, left: Counts, rows: int, generator: np.random.Generator
) -> Iterator[tuple[tuple[Counts, ...], int]]:
    """Yield what each group takes from each pile, and in how many of the rows."""
    if group == len(split.groups):
        yield (), rows
        return
    _, options, chances = split.choices(group, left)
    rows_by_option = generator.multinomial(rows, np.diff([0, *chances]))
    for taken, times in zip(options, rows_by_option, strict=True):
        if not times:
            continue
        for later, count in _shares(split, group + 1, less(left, taken), times, generator):
            yield (taken, *later), count
