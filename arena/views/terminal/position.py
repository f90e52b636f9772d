"""The table as one seat sees it. All of it comes from that seat's request, so no card leaks."""

from collections.abc import Container, Mapping, Sequence
from typing import Any

from arena.spades.decisions import Move, Request
from arena.spades.deck import CODES
from arena.spades.game import Ending
from arena.text import count, listing, one_line
from arena.views.terminal.style import card_text, cards_text, holding_text

_ENDS = {
    "target": "at the target",
    "mercy": "by the mercy rule",
    "hand_limit": "at the limit of hands",
    "time_limit": "at the time limit",
    "forfeit": "by forfeit",
}


def seat_labels(bots: Sequence[str]) -> list[str]:
    """Return each bot's name with its seat's number, since one bot often has two seats."""
    return [f"{one_line(bot)} ({seat})" for seat, bot in enumerate(bots)]


def move_text(move: Move) -> str:
    if isinstance(move, int):
        return str(move or "nil")
    return card_text(move) if move in CODES else move.replace("_", " ")


def bid_text(seat: int, bids: Sequence[int | None], blind: Container[int]) -> str:
    bid = bids[seat]
    return "" if bid is None else move_text("blind_nil" if seat in blind else bid)


def trick_text(trick: Mapping[str, Any], seats: Sequence[str]) -> str:
    return ", ".join(
        f"{seats[(trick['leader'] + turn) % len(seats)]} {card_text(card)}"
        for turn, card in enumerate(trick["cards"])
    )


def finished_trick_text(number: int, trick: Mapping[str, Any], seats: Sequence[str]) -> str:
    return f"Trick {number}: {trick_text(trick, seats)}. Won by {seats[trick['winner']]}."


def score_text(teams: Sequence[str], scores: Sequence[int], bags: Sequence[int] = ()) -> str:
    """Write each team's score. Give `bags` only where the rules count them."""
    return ", ".join(
        f"{name} {scores[team]}" + (f" ({count(bags[team], 'bag')})" if bags else "")
        for team, name in enumerate(teams)
    )


def ending_text(ending: Ending, teams: Sequence[str]) -> str:
    first = [name for name, place in zip(teams, ending.places, strict=True) if place == 1]
    result = f"Won by {first[0]}" if len(first) == 1 else f"Drawn between {listing(first)}"
    return f"{result}, {_ENDS[ending.end]}: {score_text(teams, ending.scores)}."


def position_lines(request: Request, seats: Sequence[str]) -> list[str]:
    """Return the lines that show a position, without the score and the finished tricks."""
    rows = _bidding(request, seats)
    if "trick" in request:
        is_free = request["spades_broken"] or len(request["legal"]) == len(set(request["hand"]))
        lead = "empty" if is_free else "empty, and spades are not broken"
        rows["Table"] = trick_text(request["trick"], seats) or lead
    rows["Passed"] = cards_text(request.get("passed", ()))
    rows["Received"] = cards_text(request.get("received", ()))
    rows["Discards"] = cards_text(request.get("discards", ()))
    rows["Hand"] = holding_text(request["hand"]) if request.get("hand") else ""
    rows["Top card"] = card_text(request["card"]) if "card" in request else ""
    return [f"  {title:10}{text}" for title, text in rows.items() if text]


def _bidding(request: Request, seats: Sequence[str]) -> dict[str, str]:
    if "bids" not in request:  # only a blind bid can have been made
        return {"Bids": ", ".join(f"{seats[seat]} blind nil" for seat in request["blind"])}
    order = [(request["dealer"] + turn) % len(seats) for turn in range(1, len(seats) + 1)]
    bids = {seat: bid_text(seat, request["bids"], request["blind"]) for seat in order}
    if taken := request.get("taken"):
        return {"Won/bid": ", ".join(f"{seats[n]} {taken[n]}/{bid}" for n, bid in bids.items())}
    made = ", ".join(f"{seats[seat]} {bid}" for seat, bid in bids.items() if bid)
    return {"Bids": made or "none yet"}
