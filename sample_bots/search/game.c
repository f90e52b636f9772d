#include "game.h"

#include <math.h>

/* Typical of hands between strong players. */
static const float POINTS_A_HAND = 68, BAGS_A_HAND = 1.3f;
/* The logistic scale of the change in the lead over one hand. */
static const float SWING = 50;
/* Early in a close game, a point is worth about one part in this many of a win. */
static const float POINTS_A_WIN = 600;
/* Keeps the bot playing for points when the game is all but won or lost. */
static const float LEAD_WEIGHT = 0.02f;

unsigned allowed_bids(const Game *game, const Tally *tally, int seat, int cards, int spades) {
    const Rules *rules = &game->rules;
    unsigned all = (2u << cards) - 1, nil = 1u << NIL;
    if (rules->bidding == MIRROR) return 1u << spades;
    if (rules->bidding == WHIZ) return 1u << spades | nil;
    int partner = (seat + game->teams) % rules->players, least = rules->min_team_bid;
    int partners = partner == seat ? NIL : tally->bids[partner];
    if (rules->bidding == SUICIDE) {
        unsigned high = all & ~0u << (least > 4 ? least : 4);
        return partners == NONE ? high | nil : partners == NIL ? high : nil;
    }
    return partners == NONE || partners >= least ? all : all & ~0u << (least - partners);
}

int nearest_bid(unsigned allowed, int tricks) {
    if (!(allowed &= ~(1u << NIL))) return NIL;
    int low = __builtin_ctz(allowed), high = 31 - __builtin_clz(allowed);
    return tricks < low ? low : tricks > high ? high : tricks;
}

bool is_double_nil(const Game *game, const Tally *tally, int team) {
    int partner = team + game->teams;
    return game->rules.double_nil != NONE && partner < game->rules.players &&
           tally->bids[team] == NIL && tally->bids[partner] == NIL && !tally->blind[team] &&
           !tally->blind[partner];
}

int tricks_needed(const Game *game, const Tally *tally, int team) {
    int needed = 0;
    for (int seat = team; seat < game->rules.players; seat += game->teams)
        if (tally->bids[seat] != NIL || game->rules.failed_nil_tricks_count)
            needed += tally->bids[seat] - tally->taken[seat];
    return needed;
}

static void score_team(Game *game, const Tally *tally, int team) {
    const Rules *rules = &game->rules;
    int contract = 0, points = 0, nil_tricks = 0;
    for (int seat = team; seat < rules->players; seat += game->teams) {
        contract += tally->bids[seat];
        if (tally->bids[seat] != NIL) continue;
        int stake = tally->blind[seat] ? rules->blind_nil : rules->nil;
        points += tally->taken[seat] ? -stake : stake;
        nil_tricks += tally->taken[seat];
    }
    if (is_double_nil(game, tally, team)) points = nil_tricks ? 0 : rules->double_nil;

    int needed = tricks_needed(game, tally, team);
    int bags = (needed < 0 ? -needed : 0) + (rules->failed_nil_tricks_count ? 0 : nil_tricks);
    int stake = rules->ten_for_200 && contract >= 10 ? 200 : 10 * contract;
    game->scores[team] += points + (needed > 0 ? -stake : stake) + bags;
    game->bags[team] += bags;
    while (bags_cost(rules) && game->bags[team] >= rules->bag_limit) {
        game->bags[team] -= rules->bag_limit;
        game->scores[team] -= rules->bag_penalty;
    }
}

Game after_hand(const Game *game, const Tally *tally) {
    Game next = *game;
    next.hands_played++;
    for (int team = 0; team < game->teams; team++) score_team(&next, tally, team);
    return next;
}

/* The highest score for a sign of 1, and the lowest for -1. */
static int extreme_score(const Game *game, int sign) {
    int extreme = game->scores[0];
    for (int team = 1; team < game->teams; team++)
        if (sign * game->scores[team] > sign * extreme) extreme = game->scores[team];
    return extreme;
}

static int teams_on(const Game *game, int score) {
    int count = 0;
    for (int team = 0; team < game->teams; team++) count += game->scores[team] == score;
    return count;
}

bool is_over(const Game *game) {
    const Rules *rules = &game->rules;
    int top = extreme_score(game, 1), bottom = extreme_score(game, -1);
    return game->hands_played >= rules->max_hands ||
           (rules->target != NONE && top >= rules->target && teams_on(game, top) == 1) ||
           (rules->mercy != NONE && bottom <= rules->mercy && teams_on(game, bottom) == 1);
}

float hands_to_go(const Game *game) {
    float hands = (float)(game->rules.max_hands - game->hands_played);
    if (game->rules.target == NONE) return hands;
    float to_target = (float)(game->rules.target - extreme_score(game, 1)) / POINTS_A_HAND;
    return fminf(hands, fmaxf(to_target, 0) + 0.6f);
}

/* The score, less the penalty that the bags threaten within this many hands. */
static float standing(const Game *game, int team, float hands) {
    const Rules *rules = &game->rules;
    if (!bags_cost(rules)) return (float)game->scores[team];
    float reach = fminf(1, BAGS_A_HAND * hands / (float)(rules->bag_limit - game->bags[team]));
    float share = (float)game->bags[team] / (float)rules->bag_limit;
    return (float)game->scores[team] - (float)rules->bag_penalty * share * reach * reach;
}

float lead(const Game *game, int team) {
    const float long_game = 100;
    float others = 0;
    for (int other = 0; other < game->teams; other++)
        if (other != team) others += standing(game, other, long_game);
    return standing(game, team, long_game) - others / (float)(game->teams - 1);
}

float win_chance(const Game *game, int team) {
    if (is_over(game)) {
        int top = extreme_score(game, 1);
        return game->scores[team] == top ? 1.0f / (float)teams_on(game, top) : 0;
    }
    /* The lead wanders like a random walk, so its spread grows as the root of the hands. */
    float hands = hands_to_go(game), spread = SWING * sqrtf(hands);
    float own = standing(game, team, hands), odds = 1;
    for (int other = 0; other < game->teams; other++)
        if (other != team) odds += expf(fminf((standing(game, other, hands) - own) / spread, 30));
    return 1 / odds;
}

float prospects(const Game *game, int team, float chance) {
    return POINTS_A_WIN * chance + LEAD_WEIGHT * lead(game, team);
}
