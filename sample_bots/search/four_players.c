#include "four_players.h"

#include <math.h>

#include "deals.h"
#include "playout.h"

/* What a unit of the policy's log odds is worth, in the units of prospects(). */
static const float CARD_FAITH = 0.25f, NIL_FAITH = 0.5f, BID_FAITH = 0.7f;
/* However sure the policy is, the search may overrule it: the card policy can't see the score. */
static const float MOST_DOUBT = 10;
/* Less than this buys too few deals to improve on the policy. */
enum { LEAST_WORK = 3000 };

static void enter_cards(const Hand *hand, Race *race) {
    CardOpinion opinion;
    float chances[TRICKS];
    weigh_cards(hand, &opinion);
    card_chances(&opinion, 1, chances);
    for (int i = 0; i < opinion.count; i++) {
        float doubt = -logf(chances[i]);
        enter_move(race, opinion.options[i].card, -CARD_FAITH * fminf(doubt, MOST_DOUBT));
    }
}

static void enter_bids(const Hand *hand, Race *race) {
    BidOpinion opinion;
    weigh_bids(hand, &opinion);
    enter_move(race, NIL, NIL_FAITH * fmaxf(-MOST_DOUBT, fminf(opinion.nil, MOST_DOUBT)));
    /* In what may be the last hand, the score can call for a bid far from the cards' worth. */
    int plain = plain_bid(&opinion), reach = hands_to_go(hand->game) < 2.5f ? 4 : 1;
    for (int bid = max(1, plain - reach); bid <= min(TRICKS, plain + reach); bid++) {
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
    if (race->running == 1 || work < LEAST_WORK) return;

    for (first_deal(&deals); race->running > 1 && deals.work < work; next_deal(&deals)) {
        for (Runner *runner = race->runners; runner < race->runners + race->count; runner++) {
            if (runner->dropped) continue;
            Game result = play_out(*hand, runner->move);
            runner->result = prospects(&result, team_of(hand->turn));
            deals.work += SEATS * hand->tricks_left - hand->place;
        }
        finish_deal(race);
    }
}
