/* What a score is worth: each team's chance of winning the game from it, between equals. */
#ifndef CHANCE_H
#define CHANCE_H

#include "weights.h"

/* A team's standing, as a formula and a small network see it. The rest is for training. */
typedef struct {
    float strength; /* the log of its odds, but for a constant */
    float facts[SCORE_FACTS], sum[WIDTH];
} Standing;

/* For a game that is not over. Fills in a standing and a chance for each team. */
void rate_teams(const Game *game, Standing *standings, float *chances);

void win_chances(const Game *game, float *chances);

/* A chance as it is told to others, which allows for how searching teams treat a leader. */
double stated_chance(const Rules *rules, double chance);

/* How much of a win one point is worth to the team in the coming hand. It is never 0. */
float point_worth(const Game *game, int team);

/* The team's lead over the average rival, allowing for bags. */
float lead_of(const Game *game, int team);

/* What is maximised: the chance of winning, and a little for the lead, which keeps the bot trying
 * in a game that is all but over. Divided by point_worth(), it is in points. */
float prospects(const Game *game, int team, float chance);

#endif
