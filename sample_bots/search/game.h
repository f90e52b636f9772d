/* The score of a game at any size of table, and what a score is worth. */
#ifndef GAME_H
#define GAME_H

#include <limits.h>
#include <stdbool.h>

enum { MAX_SEATS = 8, MAX_TEAMS = 4, MAX_CARDS = 17, NIL = 0 };

/* The protocol's null: a bid not yet made, or an option that is off. */
#define NONE INT_MIN

typedef struct {
    int players, max_hands, nil, bag_penalty;
    int target, mercy, double_nil, bag_limit, blind_nil; /* each may be NONE */
    bool failed_nil_tricks_count;
    /* House rules, for which 0 is off. */
    enum { FREE, MIRROR, WHIZ, SUICIDE } bidding;
    int min_team_bid;
    bool ten_for_200, free_spade_leads;
} Rules;

typedef struct {
    Rules rules;
    int teams, hands_played;
    int scores[MAX_TEAMS], bags[MAX_TEAMS];
} Game;

/* What a hand's score depends on, by seat. */
typedef struct {
    int bids[MAX_SEATS], taken[MAX_SEATS];
    bool blind[MAX_SEATS];
} Tally;

static inline bool bags_cost(const Rules *rules) {
    return rules->bag_limit != NONE && rules->bag_penalty > 0;
}

/* A bit for each bid that a seat may make, with so many cards and spades. */
unsigned allowed_bids(const Game *game, const Tally *tally, int seat, int cards, int spades);

/* Of those allowed. It is nil only if nothing else is. */
int nearest_bid(unsigned allowed, int tricks);

bool is_double_nil(const Game *game, const Tally *tally, int team);

/* Tricks that the team's contract still lacks; below zero, its bags. */
int tricks_needed(const Game *game, const Tally *tally, int team);

Game after_hand(const Game *game, const Tally *tally);
bool is_over(const Game *game);

/* About how many more hands the game will last. */
float hands_to_go(const Game *game);

/* Points ahead of the average opponent, with each bag charged its share of the penalty. */
float lead(const Game *game, int team);

float win_chance(const Game *game, int team);

/* What the search maximises: the chance of winning, scaled so that early in a close game one
 * unit is about one point. */
float prospects(const Game *game, int team, float chance);

#endif
