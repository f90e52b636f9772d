/* The rules, and the score of a game. */
#ifndef GAME_H
#define GAME_H

#include <limits.h>

#include "cards.h"

enum { MAX_SEATS = 8, MAX_TEAMS = 4, MAX_TRICKS = 17, MOST_PASSED = 4, NIL = 0, NO_BID = -1 };

/* An option that is off, where 0 would mean something. */
#define NONE INT_MIN

typedef struct {
    int players, teams, tricks;
    int twins; /* 1 with two decks, and otherwise 0 */
    Cards deck;
    int max_hands, nil, bag_penalty, blind_nil_behind;
    int target, mercy, double_nil, bag_limit, blind_nil; /* each may be NONE */
    bool failed_nil_tricks_count;
    /* House rules, for which 0 is off. */
    enum { FREE, MIRROR, WHIZ, SUICIDE } bidding;
    int min_team_bid, nil_pass, blind_nil_pass;
    bool ten_for_200, free_spade_leads, bars_nil;
} Rules;

typedef struct {
    const Rules *rules;
    int hands_played, scores[MAX_TEAMS], bags[MAX_TEAMS];
} Game;

/* What a hand's score depends on, by seat. */
typedef struct {
    int bids[MAX_SEATS], taken[MAX_SEATS];
    bool blind[MAX_SEATS];
} Tally;

/* Sets the first five fields, from the number of ranks in each suit. */
void set_table(Rules *rules, int players, const int *ranks);

INLINE int left_of(const Rules *rules, int seat) {
    return seat + 1 < rules->players ? seat + 1 : 0;
}
INLINE int right_of(const Rules *rules, int seat) { return (seat ? seat : rules->players) - 1; }
INLINE int team_of(const Rules *rules, int seat) {
    return seat < rules->teams ? seat : seat - rules->teams;
}

/* Itself, for a player alone. */
INLINE int partner_of(const Rules *rules, int seat) {
    return seat + rules->teams < rules->players ? seat + rules->teams : team_of(rules, seat);
}

INLINE bool bags_cost(const Rules *rules) {
    return rules->bag_limit != NONE && rules->bag_penalty > 0;
}

INLINE int contract_stake(const Rules *rules, int contract) {
    return rules->ten_for_200 && contract >= 10 ? 200 : 10 * contract;
}

/* A bit for each bid that a seat may make, with so many spades. */
unsigned allowed_bids(const Rules *rules, const Tally *tally, int seat, int spades);

INLINE bool is_double_nil(const Rules *rules, const Tally *tally, int team) {
    int partner = partner_of(rules, team);
    return rules->double_nil != NONE && partner != team && tally->bids[team] == NIL &&
           tally->bids[partner] == NIL && !tally->blind[team] && !tally->blind[partner];
}

/* Tricks that the team's contract still lacks; below zero, its bags. */
int tricks_needed(const Rules *rules, const Tally *tally, int team);

int new_bags(const Rules *rules, const Tally *tally, int team);
Game after_hand(const Game *game, const Tally *tally);
int top_score(const Game *game);
int teams_on(const Game *game, int score);
bool is_over(const Game *game);

#endif
