#include "game.h"

void set_table(Rules *rules, int players, const int *ranks) {
    rules->players = players;
    rules->teams = players < 4 ? players : players / 2;
    rules->tricks = players % 3 ? 13 : 17;
    rules->twins = players > 4;
    for (int suit = 0; suit < SUITS; suit++)
        rules->deck.suit[suit] = (1u << (ranks[suit] << rules->twins)) - 1;
}

unsigned allowed_bids(const Rules *rules, const Tally *tally, int seat, int spades) {
    unsigned all = (2u << rules->tricks) - 1, nil = 1u << NIL;
    if (rules->bidding == MIRROR) return 1u << spades;
    if (rules->bidding == WHIZ) return 1u << spades | nil;
    if (rules->bars_nil) all &= ~nil;
    int partner = partner_of(rules, seat), least = rules->min_team_bid;
    int partners = partner == seat ? NIL : tally->bids[partner];
    if (rules->bidding == SUICIDE) {
        unsigned high = all & ~0u << max(least, 4);
        return partners == NO_BID ? high | nil : partners == NIL ? high : nil;
    }
    return partners == NO_BID || partners >= least ? all : all & ~0u << (least - partners);
}

int tricks_needed(const Rules *rules, const Tally *tally, int team) {
    int needed = 0;
    for (int seat = team; seat < rules->players; seat += rules->teams)
        if (tally->bids[seat] != NIL || rules->failed_nil_tricks_count)
            needed += tally->bids[seat] - tally->taken[seat];
    return needed;
}

int new_bags(const Rules *rules, const Tally *tally, int team) {
    int bags = max(-tricks_needed(rules, tally, team), 0);
    for (int seat = team; seat < rules->players; seat += rules->teams)
        if (tally->bids[seat] == NIL && !rules->failed_nil_tricks_count) bags += tally->taken[seat];
    return bags;
}

static void score_team(Game *game, const Tally *tally, int team) {
    const Rules *rules = game->rules;
    int contract = 0, points = 0, nil_tricks = 0;
    for (int seat = team; seat < rules->players; seat += rules->teams) {
        contract += tally->bids[seat];
        if (tally->bids[seat] != NIL) continue;
        int stake = tally->blind[seat] ? rules->blind_nil : rules->nil;
        points += tally->taken[seat] ? -stake : stake;
        nil_tricks += tally->taken[seat];
    }
    if (is_double_nil(rules, tally, team)) points = nil_tricks ? 0 : rules->double_nil;

    int needed = tricks_needed(rules, tally, team), stake = contract_stake(rules, contract);
    int bags = new_bags(rules, tally, team);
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
    for (int team = 0; team < game->rules->teams; team++) score_team(&next, tally, team);
    return next;
}

int top_score(const Game *game) {
    int top = game->scores[0];
    for (int team = 1; team < game->rules->teams; team++) top = max(top, game->scores[team]);
    return top;
}

int teams_on(const Game *game, int score) {
    int count = 0;
    for (int team = 0; team < game->rules->teams; team++) count += game->scores[team] == score;
    return count;
}

bool is_over(const Game *game) {
    const Rules *rules = game->rules;
    int top = top_score(game), bottom = top;
    for (int team = 0; team < rules->teams; team++) bottom = min(bottom, game->scores[team]);
    return game->hands_played >= rules->max_hands ||
           (rules->target != NONE && top >= rules->target && teams_on(game, top) == 1) ||
           (rules->mercy != NONE && bottom <= rules->mercy && teams_on(game, bottom) == 1);
}
