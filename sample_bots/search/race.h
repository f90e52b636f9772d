/* Finds the best of several moves by trying all of them on the same deals, and dropping those
 * that fall clearly behind, so that the work goes to the close calls. */
#ifndef RACE_H
#define RACE_H

#include "game.h"

enum { MAX_RUNNERS = MAX_CARDS + 1 };

typedef struct {
    int move;
    float head_start; /* what the policy thinks of it, in the units of a result */
    float result;     /* on the latest deal; the caller fills it in */
    double total, squared_gaps[MAX_RUNNERS];
    bool dropped;
} Runner;

typedef struct {
    int count, running, deals;
    Runner runners[MAX_RUNNERS];
} Race;

void enter_move(Race *race, int move, float head_start);

/* Call once every runner that isn't dropped has its result for a deal. */
void finish_deal(Race *race);

const Runner *front_runner(const Race *race);

#endif
