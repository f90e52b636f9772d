/* Learns the weights for one size of table by self-play, from random ones. It is no part of the
 * bot: train.sh builds and runs it.
 *
 * At each decision the favourite and some of its rivals are played out on the true deal, and the
 * policy learns the differences. Comparing moves on one deal takes out most of the luck. */
#include <math.h>
#include <stdlib.h>

#include "learning.h"
#include "practice.h"

enum { HANDS_A_STEP = 16, REPORTS = 10 };
static const float LEARNING_RATE = 0.0007f;

/* How far behind the favourite a move may be, in points. */
typedef struct {
    float made;  /* and still be made now and then */
    float tried; /* and still be played out half of the time */
    float focus; /* before getting its value exactly right stops mattering */
} Reach;

static const Reach CARD_REACH = {1.2f, 5, 1}, BID_REACH = {2.5f, 15, 5},
                   CHANGE_REACH = {1.2f, 15, 1};
static const float LEAST_SHARE = 0.02f;

static Dice dice = {1};
/* How widely the policy explores. It falls to 1 during training. */
static float curiosity;

typedef struct {
    Tally tally;
    Game game;
    float chances[MAX_TEAMS];
} Result;

static Result result_of(Hand hand, int move) {
    make_move(&hand, move);
    play_out(&hand);
    Result result = {hand.tally, after_hand(hand.game, &hand.tally), {0}};
    win_chances(&result.game, result.chances);
    return result;
}

/* Only a team's total is scored, so without a pull towards the tricks that a seat really takes,
 * partners would drift into a private code that no other partner could read. */
static float dishonesty(const Hand *hand, const Result *result) {
    int seat = hand->turn, partner = partner_of(hand->rules, seat), bid = result->tally.bids[seat];
    if (hand->kind != BID || bid == NIL || partner == seat || hand->tally.bids[partner] != NO_BID)
        return 0;
    int error = bid - result->tally.taken[seat];
    return (float)(error * error - 1);
}

static float points_of(const Hand *hand, const Result *result, const float *point_worths) {
    int team = team_of(hand->rules, hand->turn);
    float points = prospects(&result->game, team, result->chances[team]) / point_worths[team];
    return points - dishonesty(hand, result);
}

static int sampled_option(const Opinion *opinion, float slack) {
    float chances[MAX_OPTIONS], left = roll_fraction(&dice);
    option_chances(opinion, slack, chances);
    for (int i = 0; i < opinion->count; i++)
        if ((left -= chances[i]) < 0) return i;
    return opinion->favourite;
}

/* `result` is where the favourite leads. It becomes where the move that is made leads. */
static void learn_and_move(Hand *hand, Result *result, const float *point_worths) {
    static Trace trace;
    Opinion opinion;
    weigh_and_trace(hand, &opinion, &trace);
    bool is_bid = hand->kind == BID || hand->kind == BLIND;
    const Reach *reach = is_bid ? &BID_REACH : hand->kind == PLAY ? &CARD_REACH : &CHANGE_REACH;
    int chosen = sampled_option(&opinion, curiosity * reach->made);
    float errors[MAX_OPTIONS] = {0}, mean = 0, total = 0, shares[MAX_OPTIONS];
    float focus = reach->focus * (1 + 3 * (curiosity - 1));
    uint32_t tried = 0;
    const Result usual = *result;

    for (int i = 0; i < opinion.count; i++) {
        const Option *option = &opinion.options[i];
        float behind = opinion.options[opinion.favourite].points - option->points;
        float gap = behind / (curiosity * reach->tried);
        if (i != chosen && roll_fraction(&dice) * (1 + gap * gap) >= 1) continue;
        Result own = i == opinion.favourite ? usual : result_of(*hand, option->move);
        if (i == chosen) *result = own;
        errors[i] = points_of(hand, &own, point_worths) - option->points;
        total += shares[i] = LEAST_SHARE + expf(-behind / focus);
        mean += shares[i] * errors[i];
        tried |= 1u << i;
    }
    for (uint32_t rest = tried; rest; rest &= rest - 1) {
        int i = lowest(rest);
        errors[i] = (errors[i] - mean / total) * shares[i] / (total / 2);
    }
    if (length(tried) > 1) learn_moves(&trace, errors, opinion.count);
    make_move(hand, opinion.options[chosen].move);
}

/* A score should be worth what the score after one more hand is worth. */
static void learn_score(const Game *game, const Result *result) {
    Standing standings[MAX_TEAMS];
    float chances[MAX_TEAMS];
    rate_teams(game, standings, chances);
    for (int team = 0; team < game->rules->teams; team++)
        learn_standing(&standings[team], 100 * (result->chances[team] - chances[team]));
}

/* Returns the game as the policy would have left it without exploring. */
static Game learn_from_a_hand(const Game *game) {
    Hand hand;
    Opinion opinion;
    float point_worths[MAX_TEAMS];
    for (int team = 0; team < game->rules->teams; team++)
        point_worths[team] = point_worth(game, team);
    deal_hand(&dice, &hand, game);
    weigh(&hand, &opinion);
    Result result = result_of(hand, opinion.options[opinion.favourite].move);
    Game next = result.game;
    learn_score(game, &result);
    while (hand.tricks_left > 1) learn_and_move(&hand, &result, point_worths);
    return next;
}

int main(int count, char **arguments) {
    int players = count == 3 ? atoi(arguments[1]) : 0;
    long hands = count == 3 ? atol(arguments[2]) : 0;
    if (players < 2 || players > MAX_SEATS || (players > 4 && players % 2) || hands < REPORTS) {
        fprintf(stderr, "usage: train PLAYERS HANDS > FILE\n");
        return 2;
    }
    random_weights(&dice);
    Rules rules = practice_rules(&dice, players);
    Game game = {.rules = &rules};
    for (long played = 1; played <= hands; played++) {
        float to_go = 1 - (float)played / (float)hands;
        curiosity = 1 + to_go * to_go * to_go * to_go;
        game = learn_from_a_hand(&game);
        if (is_over(&game)) {
            rules = practice_rules(&dice, players);
            game = (Game){.rules = &rules};
        }
        if (played % HANDS_A_STEP == 0) update_weights(LEARNING_RATE * to_go);
        if (played % (hands / REPORTS) == 0)
            fprintf(stderr, "%d players: %ld hands\n", players, played);
    }
    write_weights(stdout);
    return 0;
}
