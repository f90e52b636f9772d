//! Your bot. spades.rs lists what a request holds. println! goes to your bot's log.

use crate::{Card, Request, ACE, KING, NIL};

/// Any spade is worth more than any other card.
fn worth(card: Card) -> u8 {
    card.rank + if card.suit == 'S' { 13 } else { 0 }
}

/// How many tricks will you take? 0 is nil.
pub fn bid(request: &Request) -> usize {
    let aces = request.hand.iter().filter(|card| card.rank == ACE).count();
    request.note(format!("aces: {}", aces));
    request.nearest_bid(aces.max(1))
}

/// Which card of request.legal will you play, or pass to your partner?
pub fn play(request: &Request) -> Card {
    let mut cheapest_first = request.legal.clone();
    cheapest_first.sort_by_key(|&card| worth(card));
    if request.passing && request.bids[request.seat] == Some(NIL) {
        cheapest_first.reverse();
    }
    for &card in &cheapest_first {
        if request.trick.would_win(card) {
            return card;
        }
    }
    cheapest_first[0]
}

/// Bid nil without seeing your hand? Asked only where the rules allow it.
pub fn blind(_request: &Request) -> bool {
    false
}

/// Keep request.card, or take the next one unseen? Asked only in the two-player game.
pub fn draw(request: &Request) -> bool {
    request.card.map_or(false, |card| worth(card) >= KING)
}
