/* Finds the best of several moves by trying all of them on the same deals, and dropping those
 * that fall clearly behind, so that the work goes to the close calls. */
#ifndef RACE_H
#define RACE_H

#include "cards.h"
#include "game.h"

enum { MAX_RUNNERS = MAX_CARDS + 1 };

typedef struct {
    int move;
    Cards alike;      /* the cards that play as it does */
    float head_start; /* what the policy thinks of it, in the units of a result */
    float result;     /* on the latest deal */
    double total, squared_gaps[MAX_RUNNERS], wins;
    bool dropped;
    int beaten_by;      /* the front runner when it was dropped, */
    double wins_behind; /* and how much likelier that was to win, on the deals that both had */
} Runner;

typedef struct {
    int count, running, deals;
    bool judging; /* every move must get a value, even one that is plainly best or worst */
    Runner runners[MAX_RUNNERS];
} Race;

Runner *enter_move(Race *race, int move, float head_start);

bool is_decided(const Race *race);

/* The game as it stands when a deal has been played out. */
void note_result(Runner *runner, const Game *game, int team);

/* Call once every runner that isn't dropped has its result for a deal. */
void finish_deal(Race *race);

const Runner *front_runner(const Race *race);

/* Of winning the game, after this move. There must have been a deal. */
double chance_after(const Race *race, const Runner *runner);

#endif
