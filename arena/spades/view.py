"""What the seat to move may know. Every request is made from this, so no card leaks elsewhere.

A view shares the state's lists for speed. Encode or copy it before the next move.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from arena.spades.decisions import BLIND, DRAW, PASS, PLAY, Request
from arena.spades.deck import SPADES, SUIT_NUMBERS

if TYPE_CHECKING:
    from arena.spades.state import State


def view_of(state: "State") -> Request:
    kind, seat = state.kind, state.seat
    view: Request = {
        "type": kind.tag,
        "seat": seat,
        "dealer": state.dealer,
        "hand_number": state.hand_number,
        "blind": state.blind,
        "scores": state.scores_before,
        "bags": state.bags_before,
        "legal": state.moves,
    }
    if kind is not BLIND:
        view["hand"] = state.hand_of(seat)
        if state.stock:
            view["discards"] = state.discards[seat]
    if kind is DRAW:
        view["card"] = state.stock[2 * len(state.draws)]
    else:
        view["bids"] = state.bids
    if state.passers:
        view["passers"] = [each for each, _ in state.passers]
        view["passed"] = state.passed[seat]
        view["received"] = state.passed[state.rules.layout.partner_of(seat)]
    if kind is PASS:
        view["count"] = dict(state.passers)[seat]
    if kind is PLAY:
        view["taken"] = state.taken
        view["tricks"] = state.tricks
        view["trick"] = {"leader": state.leader, "cards": state.trick}
        view["spades_broken"] = state.spades_broken
    return view


def view_at_end(state: "State", seat: int) -> Request:
    """Return a seat's view of a finished hand, as if it were asked to play with no card left."""
    (last := state.copy()).seat = seat
    return view_of(last) | {"scores": state.scores, "bags": state.bags, "legal": []}


def played_in(tricks: Iterable[Mapping[str, Any]], players: int) -> list[list[str]]:
    """The cards that each seat has played."""
    played: list[list[str]] = [[] for _ in range(players)]
    for trick in tricks:
        for seat, card in enumerate(trick["cards"], trick["leader"]):
            played[seat % players].append(card)
    return played


def voids_in(
    tricks: Iterable[Mapping[str, Any]], players: int, is_broken: bool = False
) -> list[set[int]]:
    """The suits that each seat has shown that it lacks, by their numbers."""
    voids: list[set[int]] = [set() for _ in range(players)]
    for trick in tricks:
        for turn, card in enumerate(trick["cards"]):
            seat = (trick["leader"] + turn) % players
            voids[seat].update(voids_shown(trick["cards"], turn, is_broken))
            is_broken = is_broken or SUIT_NUMBERS[card] == SPADES
    return voids


def voids_shown(trick: Sequence[str], turn: int, is_broken: bool) -> Iterable[int]:
    """By one card of a trick. Whoever leads a spade unbroken holds nothing else."""
    led = SUIT_NUMBERS[trick[0]]
    if turn:
        return () if SUIT_NUMBERS[trick[turn]] == led else (led,)
    return range(SPADES) if led == SPADES and not is_broken else ()


def detached(value: Any) -> Any:
    """A copy of a view, which later moves don't change."""
    if type(value) is dict:
        return {key: detached(each) for key, each in value.items()}
    if type(value) is list:
        return list(map(detached, value)) if value and type(value[0]) is dict else value.copy()
    return value
