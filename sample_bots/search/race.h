/* Finds the best of several moves by trying all of them on the same deals. A move is dropped once
 * more deals are unlikely to be worth their work, so that the work goes to the close calls. */
#ifndef RACE_H
#define RACE_H

#include "policy.h"

typedef struct {
    Option option;
    float points, chance; /* on the latest deal */
    double total, wins, squared_gaps[MAX_OPTIONS];
    bool dropped;
    int beaten_by;      /* the front runner when it was dropped, */
    double wins_behind; /* and how much likelier that was to win, on the deals that both had */
} Runner;

typedef struct {
    int count, running, deals;
    bool judging; /* every move must get a value, even one that is plainly best or worst */
    double faith; /* the policy's opinion counts as so many deals */
    double price; /* of one more deal for a runner, in points */
    Runner runners[MAX_OPTIONS];
} Race;

void enter_moves(Race *race, const Opinion *opinion);

bool is_decided(const Race *race);

/* Call once every runner that isn't dropped has its result for a deal. */
void finish_deal(Race *race);

const Runner *front_runner(const Race *race);

/* Of winning the game, after this move. There must have been a deal. */
double chance_after(const Race *race, const Runner *runner);

#endif
