#include "search.h"

#include <math.h>
#include <stdlib.h>

#include "chance.h"
#include "deals.h"
#include "ending.h"

/* Less than this buys too few deals to improve on the policy. */
enum { LEAST_WORK = 3000 };
/* How many deals the policy's opinion is worth. In play, that is for each trick that is left. */
static const double FAITH = 12, BID_FAITH = 100, DRAW_FAITH = 400;
/* What a whole decision's work is worth, as a share of a win. */
static const double PRICE = 0.00002;
/* Points behind the favourite, by the policy. */
static const float WILD_BID = 50;

/* A game is all but decided beyond this chance. The chances after most moves are then alike, so
 * each point gets this much more of a win: for a bid when far ahead, and for any move in a review. */
static const float DECIDED = 0.97f, BID_POINT = 0.0002f, REVIEW_POINT = 0.0005f;

/* In a review: a move that is so few points behind the best is not worth measuring. */
static const double TRIFLE = 1;
/* In a review: with more tricks left than this, a short race would not overrule the policy. */
enum { RACED_TRICKS = 5 };
/* In a review: the policy is seldom so many points wrong late in a hand. */
static const float PLAINLY_BEST = 3;
/* A review adds up many short looks, so fewer swaps for each deal serve it better. */
static const float REVIEW_THOROUGHNESS = 0.4f;

/* In a review: how much more loosely opponents bid nil, if none of their nils was sound. */
static const float WILD_NIL_SLACK = 24;
/* In a review: what a nil gains when the opponents overlook it, as a share of its bonus. */
static const float OVERLOOKED_NIL = 0.35f;

/* At four players, a decision with so few tricks left has its deals solved exactly. That makes both
 * its move and its values better than the policy's play-outs do. With four left, solving is too
 * slow to pay. Other tables are not measured. */
#ifndef EXACT_TRICKS
#define EXACT_TRICKS 3
#endif

static float extra_point_worth(const Hand *hand, bool is_review) {
    float chances[MAX_TEAMS];
    win_chances(hand->game, chances);
    float chance = chances[team_of(hand->rules, hand->turn)];
    if (is_review) return chance > DECIDED || chance < 1 - DECIDED ? REVIEW_POINT : 0;
    bool is_last = hand->game->hands_played + 1 >= hand->rules->max_hands;
    return hand->kind == BID && chance > DECIDED && !is_last ? BID_POINT : 0;
}

static double faith_in_policy(const Hand *hand) {
    if (hand->kind == PLAY) return FAITH * hand->tricks_left;
    return hand->kind == DRAW ? DRAW_FAITH : BID_FAITH;
}

/* Whether the move is this option, or a card that plays alike. */
static bool includes(const Option *option, int move, int twins) {
    if (move == NO_MOVE || !option->alike) return option->move == move;
    Ranks rank = (twins ? 3u : 1u) << rank_of(move);
    return suit_of(option->move) == suit_of(move) && option->alike & rank;
}

/* Trying every bid would take much of the work. The score can call for a nil with any cards. */
static bool is_sane_bid(const Option *option, const Option *favourite) {
    bool is_near = favourite->move != NIL && abs(option->move - favourite->move) <= 1;
    return is_near || option->move <= 1 || option->points > favourite->points - WILD_BID;
}

static void keep_contenders(Opinion *opinion, const Request *request, Purpose purpose) {
    const Option favourite = opinion->options[opinion->favourite];
    int count = opinion->count, twins = request->game.rules->twins;
    opinion->count = 0;
    for (const Option *option = opinion->options; option < opinion->options + count; option++) {
        bool is_named =
            includes(option, request->played, twins) || includes(option, request->better, twins);
        bool is_sane = request->kind != BID || is_sane_bid(option, &favourite);
        if (is_named || purpose == VALUING || (purpose == CHOOSING && is_sane))
            opinion->options[opinion->count++] = *option;
    }
}

/* The policy learnt its nils against its equals, and a nil is worth more against the careless. */
static void favour_nil(Opinion *opinion, const Request *request) {
    float gain = OVERLOOKED_NIL * (float)request->game.rules->nil * request->slips[AGAINST_NIL];
    if (opinion->options[0].move == NIL) opinion->options[0].points += gain;
}

/* How many points the move that is under review is behind the front runner. */
static double points_lost(const Race *race, const Request *request) {
    for (const Runner *runner = race->runners; runner < race->runners + race->count; runner++)
        if (includes(&runner->option, request->played, request->game.rules->twins))
            return -points_after(race, runner);
    return INFINITY;
}

/* Whether a review should play deals to look for a better move, or can go by the policy. */
static bool is_worth_racing(const Race *race, const Hand *hand) {
    if (hand->kind != PLAY) return hand->kind != DRAW;
    const Runner *front = front_runner(race);
    bool is_close = false;
    for (const Runner *runner = race->runners; runner < race->runners + race->count; runner++)
        is_close |= runner != front && points_after(race, runner) > -PLAINLY_BEST;
    return is_close && hand->tricks_left <= RACED_TRICKS;
}

static Outlook outlook_for(const Request *request, bool judging) {
    /* A judge is put in another bot's seat, whose partner may be anything. */
    Outlook outlook = {judging ? OPPONENT : PARTNER, OPPONENT, 1};
    if (request->played == NO_MOVE) return outlook;
    outlook.thoroughness = REVIEW_THOROUGHNESS;
    outlook.opponent.nil_slack += WILD_NIL_SLACK * request->slips[NIL_BIDS];
    outlook.opponent.bid_bias = request->slips[OPPONENT_BIDS];
    outlook.partner.bid_bias = request->slips[PARTNER_BIDS];
    return outlook;
}

static bool is_solved(const Hand *hand, const Request *request) {
    bool has_slips = request->played != NO_MOVE && hand->live_nils;
    return hand->rules->players == 4 && hand->tricks_left <= EXACT_TRICKS && !has_slips;
}

static void run_race(Race *race, Position *position, const Request *request, long work,
                     bool judging) {
    static Deals deals;
    static Valuer valuer;
    const Hand *hand = &position->hand;
    int team = team_of(hand->rules, hand->turn);
    int moves_left =
        hand->rules->players * hand->tricks_left - hand->place + 2 * (hand->steps - hand->step);
    float extra = extra_point_worth(hand, request->played != NO_MOVE);
    float worth = point_worth(hand->game, team) + extra;
    race->price = PRICE / worth * moves_left / (double)work;

    first_deal(&deals, position, request->seed, outlook_for(request, judging));
    valuer = (Valuer){.team = team, .extra = extra};
    bool solves = is_solved(hand, request);
    do {
        if (!solves) deals.work += (long)race->running * moves_left;
        Dice dice = deals.dice;
        for (Runner *runner = race->runners; runner < race->runners + race->count; runner++) {
            if (runner->dropped) continue;
            Hand imagined = *hand;
            make_move(&imagined, runner->option.move);
            if (solves) deals.work += 1 + solve_ending(&imagined, &valuer);
            else if (request->played == NO_MOVE) play_out(&imagined);
            else play_out_with_slips(&imagined, team, request->slips, dice);
            const Prospect *prospect = prospect_of(&valuer, &imagined);
            /* Plain points add up over many hands. Near a game's end, prospects swing too wildly. */
            runner->points = race->purpose == MEASURING ? prospect->lead : prospect->prospects / worth;
            runner->chance = prospect->chance;
            if (judging) add_outcomes(&runner->outcomes, hand, &imagined, prospect->chance);
        }
        finish_deal(race);
        next_deal(&deals);
    } while (!is_decided(race) && deals.work < work);
}

int search(Position *position, const Request *request, long work, bool judging, Race *race) {
    Hand *hand = &position->hand;
    bool is_screening = request->played != NO_MOVE && request->better == NO_MOVE;
    *race = (Race){.purpose = CHOOSING, .faith = faith_in_policy(hand)};
    if (request->better != NO_MOVE) *race = (Race){.purpose = MEASURING};
    else if (judging && !is_screening) race->purpose = VALUING;

    Opinion opinion;
    if (hand->kind == DRAW) hand->stock[hand->drawn] = (uint8_t)position->offered;
    weigh(hand, &opinion);
    if (is_screening && hand->kind == BID) favour_nil(&opinion, request);
    keep_contenders(&opinion, request, race->purpose);
    enter_moves(race, &opinion);

    bool races = judging ? !is_screening || is_worth_racing(race, hand) : work >= LEAST_WORK;
    if (races && !is_decided(race))
        run_race(race, position, request, work < LEAST_WORK ? LEAST_WORK : work, judging);
    if (is_screening && points_lost(race, request) < TRIFLE) return request->played;
    return front_runner(race)->option.move;
}
