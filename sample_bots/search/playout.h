/* Finishes a hand with the policies in every seat. None of them sees another's cards, so a move
 * is never credited with a follow-up that would take a peek. */
#ifndef PLAYOUT_H
#define PLAYOUT_H

#include "bid_policy.h"
#include "card_policy.h"

/* The game as it stands once `move` is made and the hand is played out. */
static inline Game play_out(Hand hand, int move) {
    make_move(&hand, move);
    while (is_bidding(&hand)) make_bid(&hand, favourite_bid(&hand));
    while (hand.tricks_left > 1) play_card(&hand, favourite_card(&hand));
    while (hand.tricks_left) play_card(&hand, lowest(hand.held[hand.turn]));
    return after_hand(hand.game, &hand.tally);
}

#endif
