#include "bid_policy.h"

#include <math.h>

static const Row ZERO;
static const float AVERAGE_BID = 3;
/* How much likelier a nil becomes for each trick by which the only other bid is too high. */
static const float NIL_FOR_A_TRICK = 4;

static const Row **describe_cards(Cards cards, const Row **fact) {
    const BidWeights *w = &weights.bid;
    for (int suit = 0; suit < SPADES; suit++) {
        unsigned ranks = holding(cards, suit);
        *fact++ = &w->side_top[ranks >> QUEEN][min(length(ranks), 7)];
        *fact++ = &w->side_jack[ranks >> JACK & 1];
        for (int place = 0; place < 3; place++, ranks &= ranks - 1)
            *fact++ = &w->side_low[place][lowest(ranks | 1u << RANKS)];
    }
    /* The networks know 13 spades, so with more, the lowest go unseen. */
    unsigned spades = holding(cards, SPADES) >> (length(holding(whole_deck, SPADES)) - RANKS);
    *fact++ = &w->spade_top[spades >> JACK];
    *fact++ = &w->spade_length[min(length(spades), 8)];
    for (; spades; spades &= spades - 1) *fact++ = &w->spade_rank[lowest(spades)];
    return fact;
}

static int bid_step(int bid) { return bid == NONE ? 8 : min(bid, 7); }

/* Distance from the end of the game, in steps that are finer near it. */
static int to_go_step(const Game *game, int team) {
    int points = (game->rules.max_hands - game->hands_played) * 60;
    if (game->rules.target != NONE) points = min(points, game->rules.target - game->scores[team]);
    return clamp(points <= 200 ? points / 20 : 8 + points / 100, 0, 13);
}

static const Row **describe_table(const Hand *hand, const Row **fact) {
    const BidWeights *w = &weights.bid;
    const Game *game = hand->game;
    const int *bids = hand->tally.bids;
    int seat = hand->turn, team = team_of(seat), partner = bids[partner_of(seat)], total = 0;
    bool double_nil = game->rules.double_nil != NONE && !hand->tally.blind[partner_of(seat)];
    for (int other = 0; other < SEATS; other++) total += max(bids[other], 0);
    int ahead = game->scores[team] - game->scores[!team];
    int lead_step = (int)lroundf(sqrtf(fabsf((float)ahead) / 6));

    *fact++ = &w->partner[double_nil][bid_step(partner)];
    *fact++ = &w->left[bid_step(bids[left_of(seat)])];
    *fact++ = &w->right[bid_step(bids[right_of(seat)])];
    *fact++ = &w->total[hand->bids_made][min(total, 12)];
    *fact++ = &w->own_to_go[to_go_step(game, team)];
    *fact++ = &w->their_to_go[to_go_step(game, !team)];
    *fact++ = &w->lead[8 + clamp(ahead < 0 ? -lead_step : lead_step, -8, 8)];
    *fact++ = &w->double_nil[double_nil][partner == NONE ? 0 : 1 + (partner == NIL)];
    *fact++ = &w->own_bags[bag_pressure(game, team)];
    *fact++ = &w->their_bags[bag_pressure(game, !team)];
    return fact;
}

void weigh_bids(const Hand *hand, BidOpinion *opinion) {
    const Row **end = describe_table(hand, describe_cards(hand->held[hand->turn], opinion->facts));
    opinion->fact_count = (int)(end - opinion->facts);
    add_rows(&opinion->sum, &ZERO, opinion->facts, opinion->fact_count);
    opinion->nil = output(&opinion->sum, &weights.bid.nil);
    opinion->tricks = AVERAGE_BID + output(&opinion->sum, &weights.bid.tricks);
}

int plain_bid(const BidOpinion *opinion) { return clamp((int)(opinion->tricks + 0.5f), 1, TRICKS); }

float nil_odds(const BidOpinion *opinion, unsigned allowed) {
    int plain = plain_bid(opinion);
    return opinion->nil + NIL_FOR_A_TRICK * (float)max(0, nearest_bid(allowed, plain) - plain);
}

static float logistic(float x) { return 1 / (1 + expf(fminf(-x, 30))); }

float nil_chance(const BidOpinion *opinion, float sharpness) {
    return logistic(sharpness * opinion->nil);
}

float plain_bid_chance(const BidOpinion *opinion, int bid, float spread) {
    float steepness = 1.7f / spread, over = (float)bid - opinion->tricks;
    float below = bid == 1 ? 0 : logistic(steepness * (over - 0.5f));
    return logistic(steepness * (over + 0.5f)) - below;
}

int favourite_bid(const Hand *hand) {
    BidOpinion opinion;
    weigh_bids(hand, &opinion);
    unsigned allowed = bids_open(hand);
    return allowed & 1 && nil_odds(&opinion, allowed) > 0 ? NIL
                                                          : nearest_bid(allowed, plain_bid(&opinion));
}
