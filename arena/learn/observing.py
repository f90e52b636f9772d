"""The observation of every row of a batch, as `encoding.py` makes it for one request."""

import numpy as np
from numpy.typing import NDArray

from arena.learn import bits
from arena.learn.bits import Array
from arena.learn.encoding import DECK, Encoding
from arena.learn.rows import NO_BID, Rows
from arena.spades.decisions import BLIND, DRAW
from arena.spades.deck import SUITS


def observations(rows: Rows, encoding: Encoding) -> NDArray[np.float32]:
    players, cut = rows.rules.players, encoding.at["voids"]
    seats = (rows.seat + np.arange(players)[:, None]) % players
    at = seats * rows.size + rows.numbers
    out = np.empty((rows.size, encoding.size), np.float32)
    copies = [bits.unpacked(words.T) for words in _cards(rows, encoding, at)]
    out[:, :cut].reshape(copies[0].shape)[:] = sum(copies[1:], copies[0])
    out[:, cut:] = _rest(rows, encoding, seats, at).T
    return out


def _cards(rows: Rows, encoding: Encoding, at: Array) -> Array:
    """Return the fields that are sets of cards, as words.

    `at` has the flat index of each seat in each row, starting with the seat to move.
    """
    words = np.zeros((rows.deck.copies, encoding.at["voids"] // DECK, rows.size), np.uint64)

    def field(name: str) -> Array:
        return words[:, encoding.fields[name].start // DECK : encoding.fields[name].stop // DECK]

    def of_seats(sets: Array, places: Array) -> Array:
        return sets.reshape(len(sets), -1)[:, places]

    if rows.kind is not BLIND:
        field("hand")[:] = of_seats(rows.held, at[:1])
    if rows.table:
        field("winners")[0] = rows.options & rows.deck.beating.take(rows.best)
        field("trick")[0, -len(rows.table) :] = bits.BIT.take(rows.table)
    field("played")[:] = of_seats(rows.played, at)
    if "discards" in encoding.fields:
        field("discards")[:] = of_seats(rows.discards, at[:1])
    if rows.kind is DRAW:
        field("card")[0] = bits.BIT.take(rows.stock[0])
    if "passed" in encoding.fields:
        field("passed")[:] = of_seats(rows.passed, at[:1])
        field("received")[:] = of_seats(rows.passed, at[rows.rules.layout.teams, None])
    return words


def _rest(rows: Rows, encoding: Encoding, seats: Array, at: Array) -> Array:
    start = encoding.at["voids"]
    rest = np.zeros((encoding.size - start, rows.size), np.float32)

    def field(name: str) -> Array:
        return rest[encoding.fields[name].start - start : encoding.fields[name].stop - start]

    bids, per_trick = rows.bids.take(at), 1 / rows.rules.layout.cards_each
    suits = np.arange(len(SUITS), dtype=np.uint8)[:, None]
    field("voids")[:] = (rows.voids.take(at)[:, None] >> suits & 1).reshape(-1, rows.size)
    field("kind")[encoding.kinds[rows.kind.tag]] = 1
    field("has_bid")[:] = bids != NO_BID
    field("bid")[:] = np.maximum(bids, 0) * per_trick
    field("nil")[:] = bids == 0
    field("blind")[:] = rows.blind.take(at)
    field("taken")[:] = rows.taken.take(at) * per_trick
    field("leader")[:] = seats == rows.leader
    if rows.table:
        field("winning")[:] = seats == rows.winner
    field("spades_broken")[:] = rows.broken
    first = rows.first
    before = first.scores_before, first.bags_before, first.hand_number
    standings = np.array([encoding.standing(first.team_of(n), *before) for n in range(len(seats))])
    rest[-standings.shape[1] :] = standings.take(rows.seat, 0).T
    return rest
