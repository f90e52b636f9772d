/* Imagines the hidden cards, each deal about as often as it explains the bids and the play.
 *
 * It is a Metropolis walk: two hands swap a few cards, and the swap stands or is undone according
 * to how well the new hands fit what those seats did. */
#ifndef DEALS_H
#define DEALS_H

#include "dice.h"
#include "inference.h"

/* A hidden hand, or what the opponent threw away in the two-player draw. */
typedef struct {
    Cards *cards;
    Seat *seat;
    const Trust *trust;
    double bid_fit, play_fit;
} Pile;

/* How deals are imagined. `thoroughness` is the share of the usual swaps that is made. */
typedef struct {
    Trust partner, opponent;
    float thoroughness;
} Outlook;

typedef struct {
    Outlook outlook;
    Position *position; /* its hand has the deal now imagined */
    Pile piles[MAX_SEATS];
    int pile_count;
    bool has_clues;
    Seat discards;
    float keeping_odds[32 * SUITS];
    Dice dice;
    long work; /* spent so far, in decisions weighed */
} Deals;

void first_deal(Deals *deals, Position *position, int seed, Outlook outlook);

void next_deal(Deals *deals);

#endif
