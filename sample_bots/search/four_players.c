#include "four_players.h"

#include <math.h>
#include <string.h>

#include "deals.h"
#include "playout.h"

/* What a unit of the policy's log odds is worth, in the units of prospects(). */
static const float CARD_FAITH = 0.25f, NIL_FAITH = 0.5f, BID_FAITH = 0.7f;
/* However sure the policy is, the search may overrule it: the card policy can't see the score. */
static const float MOST_DOUBT = 10;
/* Less than this buys too few deals to improve on the policy. */
enum { LEAST_WORK = 3000 };
/* A walk can linger among deals that are alike. That seldom changes a choice, but skews a value. */
enum { DEALS_A_WALK = 24 };

static void enter_cards(const Hand *hand, Race *race) {
    CardOpinion opinion;
    float chances[TRICKS];
    weigh_cards(hand, &opinion);
    card_chances(&opinion, 1, chances);
    for (int i = 0; i < opinion.count; i++) {
        float doubt = fminf(-logf(chances[i]), MOST_DOUBT);
        const CardOption *option = &opinion.options[i];
        enter_move(race, option->card, -CARD_FAITH * doubt)->alike = option->run;
    }
}

static void enter_bids(const Hand *hand, Race *race) {
    BidOpinion opinion;
    weigh_bids(hand, &opinion);
    unsigned allowed = bids_open(hand);
    float odds = nil_odds(&opinion, allowed);
    if (allowed & 1) enter_move(race, NIL, NIL_FAITH * fmaxf(-MOST_DOUBT, fminf(odds, MOST_DOUBT)));
    /* In what may be the last hand, the score can call for a bid far from the cards' worth. */
    int plain = nearest_bid(allowed, plain_bid(&opinion));
    int reach = hands_to_go(hand->game) < 2.5f ? 4 : 1;
    /* The policy knows neither more spades nor the lure of a contract of ten. */
    reach += strlen(spade_letters) > RANKS || hand->game->rules.ten_for_200;
    if (race->judging) reach = TRICKS;
    for (int bid = max(1, plain - reach); bid <= min(TRICKS, plain + reach); bid++) {
        if (!(allowed >> bid & 1)) continue;
        float stray = fabsf((float)bid - opinion.tricks) - fabsf((float)plain - opinion.tricks);
        enter_move(race, bid, -BID_FAITH * stray);
    }
}

void search_four_players(const Request *request, long work, Race *race) {
    static Deals deals;
    const Hand *hand = &deals.hand;
    read_position(&deals, request);
    if (is_bidding(hand)) enter_bids(hand, race);
    else enter_cards(hand, race);
    if (race->judging && work < LEAST_WORK) work = LEAST_WORK;
    if (is_decided(race) || work < LEAST_WORK) return;

    for (first_deal(&deals); !is_decided(race) && deals.work < work; next_deal(&deals)) {
        for (Runner *runner = race->runners; runner < race->runners + race->count; runner++) {
            if (runner->dropped) continue;
            Game result = play_out(*hand, runner->move);
            note_result(runner, &result, team_of(hand->turn));
            deals.work += SEATS * hand->tricks_left - hand->place;
        }
        finish_deal(race);
        if (race->judging && race->deals % DEALS_A_WALK == 0) first_deal(&deals);
    }
}
