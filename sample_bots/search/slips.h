/* In a review, play-outs in which the other seats err as the real ones did: in their bids, and in
 * the opponents' cards while a nil stands. With no nil the opponents play soundly. The judge plays
 * its own team's cards well, so it would otherwise count on sets that the bot could never get. */
#ifndef SLIPS_H
#define SLIPS_H

#include "dice.h"
#include "hand.h"

/* The first three are shares of careless cards, by whose nil stands. Then comes the share of
 * unsound nils, and the tricks by which bids are too high. */
enum { ON_NIL, COVERING, AGAINST_NIL, NIL_BIDS, OPPONENT_BIDS, PARTNER_BIDS, SLIPS };

/* As the protocol spells them. */
extern const char *const SLIP_NAMES[SLIPS];

/* Finishes the hand for a review of `team`. With the same dice the others slip at the same turns,
 * so two moves can be compared. */
void play_out_with_slips(Hand *hand, int team, const float *slips, Dice dice);

#endif
