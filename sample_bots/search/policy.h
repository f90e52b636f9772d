/* Values the moves of any decision at a glance, from what the seat to move can see. */
#ifndef POLICY_H
#define POLICY_H

#include "hand.h"

enum { MAX_OPTIONS = MAX_TRICKS + MOST_PASSED };

/* Cards with no live card between them play alike, so they make one option. */
typedef struct {
    int move;     /* of such cards, the lowest */
    Ranks alike;  /* all of them */
    float points; /* only the differences between options mean anything */
} Option;

typedef struct {
    int count, favourite;
    Option options[MAX_OPTIONS];
} Opinion;

void weigh(const Hand *hand, Opinion *opinion);

/* Finishes the hand with the policy's favourite in every seat. No seat sees another's cards, so
 * a move is never credited with a follow-up that would take a peek. */
void play_out(Hand *hand);

/* How likely each option is, from a player who strays by about `slack` points. Long odds fall
 * off slowly, since people and programs do make bad moves. */
static inline void option_chances(const Opinion *opinion, float slack, float *chances) {
    float best = opinion->options[opinion->favourite].points, total = 0;
    for (int i = 0; i < opinion->count; i++) {
        float root = 4 * slack / (4 * slack + best - opinion->options[i].points);
        total += chances[i] = root * root * (root * root);
    }
    for (int i = 0; i < opinion->count; i++) chances[i] /= total;
}

#endif
