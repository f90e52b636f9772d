#include "race.h"

#include <math.h>

enum { FIRST_CUT = 96, DEALS_A_CUT = 32 };
/* Standard errors behind. It is generous because one deal resembles the one before. */
static const double CLEARLY_BEHIND = 4;
/* With this many deals the head start counts in full; with fewer it counts for more. */
static const double SETTLED_DEALS = 400;

Runner *enter_move(Race *race, int move, float head_start) {
    race->runners[race->count] = (Runner){.move = move, .head_start = head_start};
    race->running++;
    return &race->runners[race->count++];
}

bool is_decided(const Race *race) {
    return race->running == 1 && (!race->judging || race->deals >= DEALS_A_CUT);
}

void note_result(Runner *runner, const Game *game, int team) {
    float chance = win_chance(game, team);
    runner->result = prospects(game, team, chance);
    runner->wins += chance;
}

double chance_after(const Race *race, const Runner *runner) {
    if (!runner->dropped) return runner->wins / race->deals;
    double chance = chance_after(race, &race->runners[runner->beaten_by]) - runner->wins_behind;
    return fmin(1, fmax(0, chance));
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
            runner->beaten_by = (int)(front - race->runners);
            runner->wins_behind = (front->wins - runner->wins) / race->deals;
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
    /* A judge has many hopeless moves to be rid of. */
    bool is_crowded = race->judging && race->running > MAX_CARDS / 2;
    if ((is_crowded || race->deals >= FIRST_CUT) && race->deals % DEALS_A_CUT == 0)
        drop_stragglers(race);
}
