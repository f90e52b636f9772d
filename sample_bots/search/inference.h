/* How well a seat's moves fit the cards that it is imagined to hold: how likely a player who
 * values moves about as the policy does would have been to make them. */
#ifndef INFERENCE_H
#define INFERENCE_H

#include "position.h"

/* How closely a seat is expected to follow the policy. */
typedef struct {
    float bid_slack, odd_bid, missed_nil, card_slack, odd_card, high_of_run;
} Trust;

/* A partner is usually this same program. An opponent may be anything. */
extern Trust PARTNER, OPPONENT;

/* `hand` has the imagined cards. Neither is ever 0, so no odd move rules a deal out. */
double bid_fit(Seat *seat, const Hand *hand, const Trust *trust);
double play_fit(Seat *seat, const Hand *hand, const Trust *trust);

/* With two players: for each unseen card, the odds that the opponent kept it in the draw. */
void keeping_odds(const Position *position, float *odds);

#endif
