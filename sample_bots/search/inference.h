/* How well a seat's moves fit the cards that it is imagined to hold: how likely a player who
 * values moves about as the policy does would have been to make them. */
#ifndef INFERENCE_H
#define INFERENCE_H

#include "position.h"

/* How closely a seat is expected to follow the policy. */
typedef struct {
    float bid_slack;   /* points by which its bids stray */
    float nil_slack;   /* the same, for a bid of nil */
    float odd_bid;     /* the least that any bid fits */
    float missed_nil;  /* how much of a good nil's chance goes to its other bids */
    float card_slack;  /* points by which its cards stray */
    float odd_card;    /* the share of its cards that are as good as random */
    float high_of_run; /* how often it plays other than the lowest of cards that are alike */
    float bid_bias;    /* tricks by which it bids too high */
} Trust;

/* A partner is usually this same program. An opponent may be anything. */
extern const Trust PARTNER, OPPONENT;

/* `hand` has the imagined cards. Neither is ever 0, so no odd move rules a deal out. */
double bid_fit(Seat *seat, const Hand *hand, const Trust *trust);
double play_fit(Seat *seat, const Hand *hand, const Trust *trust);

/* With two players: for each unseen card, the odds that the opponent kept it in the draw. */
void keeping_odds(const Position *position, float *odds);

#endif
