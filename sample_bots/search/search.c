#include "search.h"

#include <stdlib.h>
#include <string.h>

#include "chance.h"
#include "deals.h"

/* Less than this buys too few deals to improve on the policy. */
enum { LEAST_WORK = 3000 };
/* How many deals the policy's opinion is worth. In play, that is for each trick that is left. */
static const double FAITH = 12, BID_FAITH = 100, DRAW_FAITH = 400;
/* What a whole decision's work is worth, as a share of a win. */
static const double PRICE = 0.00002;
/* Points behind the favourite, by the policy. */
static const float WILD_BID = 50;

/* Most hands end in one of a few scores, so what each is worth is kept. */
enum { KEPT = 512 };
typedef struct {
    Game game;
    float prospects, chance;
} Outcome;

static const Outcome *outcome_of(Outcome *kept, const Hand *hand, int team) {
    Game game = after_hand(hand->game, &hand->tally);
    uint32_t hash = 0;
    for (int each = 0; each < MAX_TEAMS; each++)
        hash = (hash + (uint32_t)game.scores[each]) * 0x9E3779B1u;
    Outcome *outcome = &kept[(hash >> 16) % KEPT];
    if (outcome->game.rules && !memcmp(outcome->game.scores, game.scores, sizeof game.scores) &&
        !memcmp(outcome->game.bags, game.bags, sizeof game.bags))
        return outcome;
    float chances[MAX_TEAMS];
    win_chances(&game, chances);
    *outcome = (Outcome){game, prospects(&game, team, chances[team]), chances[team]};
    return outcome;
}

static double faith_in_policy(const Hand *hand) {
    if (hand->kind == PLAY) return FAITH * hand->tricks_left;
    return hand->kind == DRAW ? DRAW_FAITH : BID_FAITH;
}

/* Trying every bid would take much of the work. The score can call for a nil with any cards. */
static void drop_wild_bids(Opinion *opinion) {
    const Option favourite = opinion->options[opinion->favourite];
    int count = opinion->count;
    opinion->count = 0;
    for (const Option *option = opinion->options; option < opinion->options + count; option++) {
        bool is_near = favourite.move != NIL && abs(option->move - favourite.move) <= 1;
        if (option->move == favourite.move) opinion->favourite = opinion->count;
        if (is_near || option->move <= 1 || option->points > favourite.points - WILD_BID)
            opinion->options[opinion->count++] = *option;
    }
}

void search(Position *position, int seed, long work, bool judging, Race *race) {
    static Deals deals;
    static Outcome kept[KEPT];
    Hand *hand = &position->hand;
    int team = team_of(hand->rules, hand->turn);
    int moves_left =
        hand->rules->players * hand->tricks_left - hand->place + 2 * (hand->steps - hand->step);
    float worth = point_worth(hand->game, team);

    Opinion opinion;
    if (hand->kind == DRAW) hand->stock[hand->drawn] = (uint8_t)position->offered;
    weigh(hand, &opinion);
    if (hand->kind == BID && !judging) drop_wild_bids(&opinion);
    if (judging && work < LEAST_WORK) work = LEAST_WORK;
    *race = (Race){.judging = judging, .faith = faith_in_policy(hand)};
    enter_moves(race, &opinion);
    if (is_decided(race) || work < LEAST_WORK) return;
    race->price = PRICE / worth * moves_left / (double)work;

    /* A judge is put in another bot's seat, whose partner may be anything. */
    first_deal(&deals, position, seed, !judging);
    memset(kept, 0, sizeof kept);
    do {
        deals.work += (long)race->running * moves_left;
        for (Runner *runner = race->runners; runner < race->runners + race->count; runner++) {
            if (runner->dropped) continue;
            Hand imagined = *hand;
            make_move(&imagined, runner->option.move);
            play_out(&imagined);
            const Outcome *outcome = outcome_of(kept, &imagined, team);
            runner->points = outcome->prospects / worth;
            runner->chance = outcome->chance;
        }
        finish_deal(race);
        next_deal(&deals);
    } while (!is_decided(race) && deals.work < work);
}
