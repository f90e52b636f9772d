/* Finds the best of several moves by trying all of them on the same deals. A move is dropped once
 * more deals are unlikely to be worth their work, so that the work goes to the close calls. */
#ifndef RACE_H
#define RACE_H

#include "outcomes.h"
#include "policy.h"

typedef struct {
    Option option;
    float points, chance; /* on the latest deal */
    double total, wins, squared_gaps[MAX_OPTIONS];
    Outcomes outcomes; /* only a judge keeps them */
    bool dropped;
    int beaten_by;                     /* the front runner when it was dropped, */
    double wins_behind, points_behind; /* and how far ahead that was, on the deals that both had */
} Runner;

/* What a race is for. */
typedef enum {
    CHOOSING,  /* the best move */
    VALUING,   /* a value for every move, even one that is plainly best or worst */
    MEASURING, /* the gap between two moves, by the deals alone, so that it has no bias */
} Purpose;

typedef struct {
    int count, running, deals;
    Purpose purpose;
    double faith; /* the policy's opinion counts as so many deals */
    double price; /* of one more deal for a runner, in points */
    Runner runners[MAX_OPTIONS];
} Race;

void enter_moves(Race *race, const Opinion *opinion);

bool is_decided(const Race *race);

/* Call once every runner that isn't dropped has its result for a deal. */
void finish_deal(Race *race);

const Runner *front_runner(const Race *race);

/* The chance of winning the game after this move. There must have been a deal. */
double chance_after(const Race *race, const Runner *runner);

/* What the move is worth against the front runner, so 0 or less. */
double points_after(const Race *race, const Runner *runner);

#endif
