// Your bot. spades.hpp lists what a request holds. std::cout goes to your bot's log.
#include <algorithm>
#include <iostream>
#include <string>

#include "spades.hpp"

using namespace spades;

// Any spade is worth more than any other card.
static int worth(Card card) {
    return card.rank + (card.suit == Suit::spades ? 13 : 0);
}

// How many tricks will you take? 0 is nil.
int bid(const Request& request) {
    const int aces = std::count_if(request.hand.begin(), request.hand.end(),
                                   [](Card card) { return card.rank == ace; });
    request.note = "aces: " + std::to_string(aces);
    return request.nearest_bid(std::max(1, aces));
}

// Which card of request.legal will you play, or pass to your partner?
Card play(const Request& request) {
    auto cheapest_first = request.legal;
    std::stable_sort(cheapest_first.begin(), cheapest_first.end(),
                     [](Card a, Card b) { return worth(a) < worth(b); });
    if (request.passing && request.bids[request.seat] == nil) return cheapest_first.back();
    for (Card card : cheapest_first)
        if (request.trick.would_win(card)) return card;
    return cheapest_first.front();
}

// Bid nil without seeing your hand? Asked only where the rules allow it.
bool blind([[maybe_unused]] const Request& request) {
    return false;
}

// Keep request.card, or take the next one unseen? Asked only in the two-player game.
bool draw(const Request& request) {
    return worth(*request.card) >= king;
}
