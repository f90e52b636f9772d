/* What came of a hand, in the terms that a judge gives as its reasons. */
#ifndef OUTCOMES_H
#define OUTCOMES_H

#include "hand.h"

enum { CONTRACT, OWN_NIL, PARTNER_NIL, OPPONENT_NIL, OPPONENTS_SET, BAGS, GAME_WON, GAME_LOST, OUTCOMES };

/* As the protocol spells them. */
extern const char *const OUTCOME_NAMES[OUTCOMES];

/* Over the deals so far. An outcome that never applied has a count of 0. */
typedef struct {
    float sum[OUTCOMES], count[OUTCOMES];
} Outcomes;

/* `before` is the decision, and `after` one way that its hand ended. */
void add_outcomes(Outcomes *outcomes, const Hand *before, const Hand *after, float chance);

#endif
