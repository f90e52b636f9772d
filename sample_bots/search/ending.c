#include "ending.h"

#include <math.h>

#include "policy.h"

/* Alpha-beta, with the policy's favourite tried first. It leaves the hand as the best line ends. */
static float solve(Hand *hand, Valuer *valuer, float low, float high, long *work) {
    if (hand->tricks_left <= 1) {
        *work += hand->tricks_left * (hand->rules->players - hand->place);
        play_out(hand);
        return prospect_of(valuer, hand)->prospects;
    }
    Opinion opinion;
    weigh(hand, &opinion);
    ++*work;
    const Hand start = *hand;
    bool wants_more = team_of(hand->rules, hand->turn) == valuer->team;
    float best = 0;
    for (int i = 0; i < opinion.count && low < high; i++) {
        Hand next = start;
        play_card(&next, opinion.options[(opinion.favourite + i) % opinion.count].move);
        float value = solve(&next, valuer, low, high, work);
        if (i == 0 || (wants_more ? value > best : value < best)) {
            best = value;
            *hand = next;
        }
        if (wants_more) low = fmaxf(low, best);
        else high = fminf(high, best);
    }
    return best;
}

long solve_ending(Hand *hand, Valuer *valuer) {
    long work = 0;
    solve(hand, valuer, -INFINITY, INFINITY, &work);
    return work;
}
