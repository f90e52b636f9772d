#include "race.h"

#include <math.h>

enum { DEALS_A_CUT = 16, JUDGED_DEALS = 48 };
/* A swing that the deals so far may have missed, in points. */
static const double UNSEEN_SWING = 60;
/* Standard errors by which a move must trail before a judge gives it up. */
static const double CLEARLY_BEHIND = 3.5;

void enter_moves(Race *race, const Opinion *opinion) {
    race->running = race->count = opinion->count;
    for (int i = 0; i < opinion->count; i++)
        race->runners[i] = (Runner){.option = opinion->options[i]};
}

bool is_decided(const Race *race) {
    return race->running == 1 && (race->purpose == CHOOSING || race->deals >= JUDGED_DEALS);
}

static double merit(const Race *race, const Runner *runner) {
    return (runner->total + race->faith * runner->option.points) / (race->deals + race->faith);
}

const Runner *front_runner(const Race *race) {
    const Runner *front = race->runners;
    for (const Runner *runner = front; runner < race->runners + race->count; runner++)
        if (!runner->dropped && (front->dropped || merit(race, runner) > merit(race, front)))
            front = runner;
    return front;
}

double chance_after(const Race *race, const Runner *runner) {
    if (runner->dropped) {
        double chance = chance_after(race, &race->runners[runner->beaten_by]);
        return fmax(0, chance - fmax(0, runner->wins_behind));
    }
    if (race->purpose == MEASURING) return runner->wins / race->deals;
    /* A move that won more of these deals than the front runner is thought to have been lucky. */
    return fmin(runner->wins, front_runner(race)->wins) / race->deals;
}

double points_after(const Race *race, const Runner *runner) {
    if (!runner->dropped) return merit(race, runner) - merit(race, front_runner(race));
    return points_after(race, &race->runners[runner->beaten_by]) - runner->points_behind;
}

static bool is_worth_more_deals(const Race *race, const Runner *front, const Runner *runner) {
    double gap = (front->total - runner->total) / race->deals, weight = race->deals + race->faith;
    double squares = front->squared_gaps[runner - race->runners];
    double variance = fmax(0, squares / race->deals - gap * gap);
    if (race->purpose == VALUING) return gap < CLEARLY_BEHIND * sqrt(variance / race->deals);

    /* What dropping it can be expected to lose, if the error in its merit is normal. */
    double error = sqrt((variance + UNSEEN_SWING * UNSEEN_SWING / race->deals) / weight);
    double behind = (merit(race, front) - merit(race, runner)) / error;
    double loss = 0.4 * error * exp(-1.25 * behind - 0.35 * behind * behind);
    return loss > race->price * weight;
}

static void drop_stragglers(Race *race) {
    const Runner *front = front_runner(race);
    for (Runner *runner = race->runners; runner < race->runners + race->count; runner++) {
        if (runner->dropped || runner == front || is_worth_more_deals(race, front, runner))
            continue;
        runner->dropped = true;
        runner->beaten_by = (int)(front - race->runners);
        runner->wins_behind = (front->wins - runner->wins) / race->deals;
        runner->points_behind = merit(race, front) - merit(race, runner);
        race->running--;
    }
}

void finish_deal(Race *race) {
    for (Runner *runner = race->runners; runner < race->runners + race->count; runner++) {
        if (runner->dropped) continue;
        runner->total += runner->points;
        runner->wins += runner->chance;
        for (int i = 0; i < race->count; i++) {
            double gap = runner->points - race->runners[i].points;
            runner->squared_gaps[i] += gap * gap;
        }
    }
    race->deals++;
    if (race->purpose != MEASURING && race->deals % DEALS_A_CUT == 0 &&
        race->deals >= (race->purpose == VALUING ? JUDGED_DEALS : 2 * DEALS_A_CUT))
        drop_stragglers(race);
}
