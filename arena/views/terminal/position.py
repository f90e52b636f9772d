"""The table as one seat sees it. All of it comes from that seat's request, so no card leaks."""

from collections.abc import Container, Sequence

from arena.spades.deck import CODES
from arena.text import count, listing, one_line
from arena.views.terminal.style import card_text, cards_text, holding_text
from protocol.messages import Blind, Draw, GameEnd, Move, OpenTrick, Play, Request, Trick

_ENDS = {
    "target": "at the target",
    "mercy": "by the mercy rule",
    "hand_limit": "at the limit of hands",
    "time_limit": "at the time limit",
    "forfeit": "by forfeit",
}


def seat_labels(bots: Sequence[str]) -> list[str]:
    """One bot often has two seats, so each name goes with its number."""
    return [f"{one_line(bot)} ({seat})" for seat, bot in enumerate(bots)]


def move_text(move: Move) -> str:
    if isinstance(move, int):
        return str(move or "nil")
    return card_text(move) if move in CODES else move.replace("_", " ")


def bid_text(seat: int, bids: Sequence[int | None], blind: Container[int]) -> str:
    bid = bids[seat]
    return "" if bid is None else move_text("blind_nil" if seat in blind else bid)


def trick_text(trick: Trick | OpenTrick, seats: Sequence[str]) -> str:
    return ", ".join(
        f"{seats[(trick.leader + turn) % len(seats)]} {card_text(card)}"
        for turn, card in enumerate(trick.cards)
    )


def finished_trick_text(number: int, trick: Trick, seats: Sequence[str]) -> str:
    return f"Trick {number}: {trick_text(trick, seats)}. Won by {seats[trick.winner]}."


def score_text(teams: Sequence[str], scores: Sequence[int], bags: Sequence[int] = ()) -> str:
    """Give `bags` only where the rules count them."""
    return ", ".join(
        f"{name} {scores[team]}" + (f" ({count(bags[team], 'bag')})" if bags else "")
        for team, name in enumerate(teams)
    )


def ending_text(ending: GameEnd, teams: Sequence[str]) -> str:
    first = [name for name, place in zip(teams, ending.places, strict=True) if place == 1]
    result = f"Won by {first[0]}" if len(first) == 1 else f"Drawn between {listing(first)}"
    return f"{result}, {_ENDS[ending.end]}: {score_text(teams, ending.scores)}."


def position_lines(request: Request, seats: Sequence[str]) -> list[str]:
    """What bears on the decision, but for the score and the finished tricks."""
    rows = _bidding(request, seats)
    if isinstance(request, Play):
        lead = "empty" if request.spades_broken else "empty, and spades are not broken"
        rows["Table"] = trick_text(request.trick, seats) or lead
    if not isinstance(request, Blind):
        rows["Discards"] = cards_text(request.discards or ())
        rows["Hand"] = holding_text(request.hand) if request.hand else ""
    if isinstance(request, Draw):
        rows["Top card"] = card_text(request.card)
    return [f"  {title:10}{text}" for title, text in rows.items() if text]


def _bidding(request: Request, seats: Sequence[str]) -> dict[str, str]:
    if isinstance(request, Draw):  # only a blind bid comes before it
        return {"Bids": ", ".join(f"{seats[seat]} blind nil" for seat in request.blind)}
    order = [(request.dealer + turn) % len(seats) for turn in range(1, len(seats) + 1)]
    bids = {seat: bid_text(seat, request.bids, request.blind) for seat in order}
    if isinstance(request, Play):
        tally = (f"{seats[seat]} {request.taken[seat]}/{bid}" for seat, bid in bids.items())
        return {"Won/bid": ", ".join(tally)}
    made = ", ".join(f"{seats[seat]} {bid}" for seat, bid in bids.items() if bid)
    return {"Bids": made or "none yet"}
