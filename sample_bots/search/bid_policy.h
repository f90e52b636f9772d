/* Chooses a bid at a glance, from the seat's cards, the bids before it and the score. */
#ifndef BID_POLICY_H
#define BID_POLICY_H

#include "network.h"

enum { MAX_BID_FACTS = 40 };

/* The facts and the sum are kept for training. */
typedef struct {
    float nil;    /* the log of the odds that nil is best */
    float tricks; /* what to bid otherwise, before rounding */
    int fact_count;
    const Row *facts[MAX_BID_FACTS];
    Row sum;
} BidOpinion;

void weigh_bids(const Hand *hand, BidOpinion *opinion);

/* The best bid other than nil. */
int plain_bid(const BidOpinion *opinion);

/* The log of the odds that nil is best, of the bids that are allowed. */
float nil_odds(const BidOpinion *opinion, unsigned allowed);

/* A sharpness below 1 makes for a less predictable player. */
float nil_chance(const BidOpinion *opinion, float sharpness);

/* The chance of a bid, given that it isn't nil, from a player who strays by about `spread`. */
float plain_bid_chance(const BidOpinion *opinion, int bid, float spread);

int favourite_bid(const Hand *hand);

#endif
