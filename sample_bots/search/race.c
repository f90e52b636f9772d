#include "race.h"

#include <math.h>

enum { FIRST_CUT = 96, DEALS_A_CUT = 32 };
/* Standard errors behind. It is generous because one deal resembles the one before. */
static const double CLEARLY_BEHIND = 4;
/* With this many deals the head start counts in full; with fewer it counts for more. */
static const double SETTLED_DEALS = 400;

void enter_move(Race *race, int move, float head_start) {
    race->runners[race->count++] = (Runner){.move = move, .head_start = head_start};
    race->running++;
}

static double merit(const Race *race, const Runner *runner) {
    return (runner->total + SETTLED_DEALS * runner->head_start) / fmax(race->deals, 1);
}

const Runner *front_runner(const Race *race) {
    const Runner *front = race->runners;
    for (const Runner *runner = front; runner < race->runners + race->count; runner++)
        if (!runner->dropped && (front->dropped || merit(race, runner) > merit(race, front)))
            front = runner;
    return front;
}

static void drop_stragglers(Race *race) {
    const Runner *front = front_runner(race);
    for (int i = 0; i < race->count; i++) {
        Runner *runner = &race->runners[i];
        if (runner->dropped || runner == front) continue;
        double gap = (front->total - runner->total) / race->deals;
        double variance = fmax(0, front->squared_gaps[i] / race->deals - gap * gap);
        double behind = merit(race, front) - merit(race, runner);
        if (behind >= CLEARLY_BEHIND * sqrt(variance / race->deals)) {
            runner->dropped = true;
            race->running--;
        }
    }
}

void finish_deal(Race *race) {
    for (Runner *runner = race->runners; runner < race->runners + race->count; runner++) {
        if (runner->dropped) continue;
        runner->total += runner->result;
        for (int i = 0; i < race->count; i++) {
            double gap = runner->result - race->runners[i].result;
            runner->squared_gaps[i] += gap * gap;
        }
    }
    race->deals++;
    if (race->deals >= FIRST_CUT && race->deals % DEALS_A_CUT == 0) drop_stragglers(race);
}
