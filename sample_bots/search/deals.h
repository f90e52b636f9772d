/* Imagines the three hidden hands, each deal about as often as it explains the bids and the play.
 *
 * It is a Metropolis walk: two seats swap a few cards, and the swap stands or is undone according
 * to how likely the policies would be, with the new hands, to have done what those seats did. */
#ifndef DEALS_H
#define DEALS_H

#include "dice.h"
#include "hand.h"
#include "request.h"

/* A past decision, and the table as it was just before. */
typedef struct {
    Hand before;
    int move;
} Clue;

typedef struct {
    Clue bid, plays[TRICKS];
    bool has_bid, is_partner;
    int play_count;
    Cards played, possible; /* `possible` leaves out the suits that it has failed to follow */
    float bid_fit, play_fit; /* how likely its moves were, with the cards now imagined */
} HiddenSeat;

typedef struct {
    Hand hand; /* the position, with the deal now imagined */
    HiddenSeat seats[SEATS];
    Dice dice;
    long work; /* spent so far, in decisions weighed */
} Deals;

/* Replays the request into `deals->hand`, with only the bot's own cards dealt. */
void read_position(Deals *deals, const Request *request);

void first_deal(Deals *deals);
void next_deal(Deals *deals);

#endif
