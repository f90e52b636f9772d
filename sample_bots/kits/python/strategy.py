"""Your bot. spades.py lists what a request holds. print() goes to your bot's log."""

from spades import ACE, KING, Request, rank, run, suit


def worth(card: str) -> int:
    """Any spade is worth more than any other card."""
    return rank(card) + (13 if suit(card) == "S" else 0)


def bid(request: Request) -> int:
    """How many tricks will you take? 0 is nil."""
    aces = sum(rank(card) == ACE for card in request.hand)
    request.note = f"aces: {aces}"
    return request.nearest_bid(max(1, aces))


def play(request: Request) -> str:
    """Which card of request.legal will you play, or pass to your partner?"""
    legal: list[str] = request.legal
    if request.passing and request.bids[request.seat] == 0:
        return sorted(legal, key=worth)[-1]
    winners = [card for card in legal if request.trick.would_win(card)]
    return min(winners or legal, key=worth)


def blind(request: Request) -> bool:
    """Bid nil without seeing your hand? Asked only where the rules allow it."""
    return False


def draw(request: Request) -> bool:
    """Keep request.card, or take the next one unseen? Asked only in the two-player game."""
    return worth(request.card) >= KING


if __name__ == "__main__":
    run(bid, play, blind, draw)
