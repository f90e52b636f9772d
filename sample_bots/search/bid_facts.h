/* What the policy is told before the play: for a blind nil, a draw, a bid or a pass. */
#ifndef BID_FACTS_H
#define BID_FACTS_H

#include "facts.h"

INLINE void describe_hand(Network *net, const Hand *hand) {
    const BidWeights *w = &weights.bid;
    for (int suit = 0; suit < SUITS; suit++) {
        Holding holding = holding_of(hand, suit), high = holding, low = holding;
        bool trump = suit == SPADES;
        int size = min(length(holding.mine), 9), top = take_highest(&high);
        int first = take_lowest(&low), second = take_lowest(&low);
        position_fact(net, &w->top[trump][top_step(holding)]);
        position_fact(net, &w->suit_length[trump][size][min(top, 3)]);
        position_fact(net, &w->bottom[trump][min(first, 7)][gap_step(first, second, 7)]);
        position_fact(net, &w->third[trump][gap_step(0, take_lowest(&low), 12)]);
        if (!trump) continue;
        take_highest(&high);
        int third = take_highest(&high), fourth = take_highest(&high);
        position_fact(net, &w->long_spades[min(third / 2, 5)]
                                          [gap_step(third, fourth, 6)]);
    }
    position_fact(net, &w->size[min(count_cards(&hand->held[hand->turn]), MAX_TRICKS + 3)]);
}

INLINE int bid_step(const Hand *hand, int seat) {
    return hand->tally.blind[seat] ? 10 : min(hand->tally.bids[seat] + 1, 9);
}

/* Distance from the end of the game, in steps that are finer near it. */
INLINE int to_go_step(const Game *game, int score) {
    int points = (game->rules->max_hands - game->hands_played) * 60;
    if (game->rules->target != NONE) points = min(points, game->rules->target - score);
    return clamp(points <= 200 ? points / 20 : 8 + points / 100, 0, 13);
}

/* The bids so far: their sum, and how many are still to come. */
typedef struct {
    int total, to_come;
} Bidding;

INLINE Bidding describe_table(Network *net, const Hand *hand) {
    const BidWeights *w = &weights.bid;
    const Game *game = hand->game;
    const Rules *rules = hand->rules;
    const int *bids = hand->tally.bids;
    int seat = hand->turn, team = team_of(rules, seat), partner = partner_of(rules, seat);
    int rival = !team;
    for (int other = 1; other < rules->teams; other++)
        if (other != team && game->scores[other] > game->scores[rival]) rival = other;
    Bidding bidding = {0};
    for (int other = 0; other < rules->players; other++) {
        bidding.total += max(bids[other], 0);
        bidding.to_come += other != seat && bids[other] == NO_BID;
    }
    int ahead = game->scores[team] - game->scores[rival], size = 0;
    while (size < 8 && 6 * size * (size + 1) < max(ahead, -ahead)) size++;

    position_fact(net, &w->kind[hand->kind][bids[seat] == NIL][rules->ten_for_200]);
    position_fact(net, &w->house[house_step(hand)]);
    position_fact(net, &w->scoring[scoring_step(rules)]);
    position_fact(net, &w->bags[bag_step(hand, team)][bag_step(hand, rival)]);
    position_fact(net, &w->partner[rules->double_nil != NONE][bid_step(hand, partner)]);
    position_fact(net, &w->left[bid_step(hand, left_of(rules, seat))]);
    position_fact(net, &w->right[bid_step(hand, right_of(rules, seat))]);
    position_fact(net, &w->total[bidding.to_come][min(bidding.total, 17)]);
    position_fact(net, &w->own_to_go[to_go_step(game, game->scores[team])]);
    position_fact(net, &w->their_to_go[to_go_step(game, game->scores[rival])]);
    position_fact(net, &w->lead[8 + (ahead < 0 ? -size : size)]);
    return bidding;
}

INLINE void describe_bids(Network *net, const Hand *hand, Bidding bidding) {
    const BidWeights *w = &weights.bid;
    const Rules *rules = hand->rules;
    int seat = hand->turn, team = team_of(rules, seat), rival = best_rival_hope(hand, team);
    int partners = hand->tally.bids[partner_of(rules, seat)], known = max(partners, 0);
    int expected = bidding.total + bidding.to_come * (rules->tricks / rules->players);
    Tally tally = hand->tally;
    tally.bids[seat] = NIL;
    int nil_hope = hoped_score(hand, &tally, team);
    tally.bids[seat] = 1;
    int guess = partners == NO_BID && rules->teams < rules->players ? rules->tricks / rules->players
                                                                    : known;
    int base = hoped_score(hand, &tally, team) - contract_stake(rules, guess + 1);

    for (unsigned open = bids_open(hand); open; open &= open - 1) {
        int bid = lowest(open), spare = rules->tricks - expected - bid;
        int hope = bid == NIL ? nil_hope : base + contract_stake(rules, guess + bid);
        begin_move(net);
        move_fact(net, &w->bid[min(partners + 1, 2)][bid]);
        move_fact(net, &w->contract[rules->ten_for_200][min(known + bid, MAX_TRICKS)]);
        move_fact(net, &w->spare[min(bidding.to_come, 3)][clamp(spare + 5, 0, 13)]);
        move_fact(net, &w->finish[bid == NIL][finish_step(hand->game, hope, rival)]);
        end_move(net, bid, 0);
    }
}

INLINE void describe_blind_nil(Network *net, const Hand *hand) {
    const BidWeights *w = &weights.bid;
    int team = team_of(hand->rules, hand->turn), rival = best_rival_hope(hand, team);
    Tally tally = hand->tally;
    for (int move = LOOK; move <= GO_BLIND; move++) {
        int finish = finish_step(hand->game, hoped_score(hand, &tally, team), rival);
        begin_move(net);
        move_fact(net, move == LOOK ? &w->look
                                    : &w->go_blind[(hand->rules->blind_nil > 150) * 2 +
                                                   !!hand->rules->blind_nil_pass]);
        move_fact(net, &w->finish[move == GO_BLIND][finish]);
        end_move(net, move, 0);
        tally.bids[hand->turn] = NIL;
        tally.blind[hand->turn] = true;
    }
}

/* A card that would come into the hand, or leave it. */
INLINE void describe_change(Network *net, const Hand *hand, Card card) {
    const BidWeights *w = &weights.bid;
    Holding holding = holding_of(hand, suit_of(card));
    int rank = rank_of(card), trump = suit_of(card) == SPADES;
    int role = hand->tally.bids[hand->turn] == NIL ? 2 : hand->kind == PASS;
    int above = length(holding.mine >> rank >> 1),
        below = length(holding.mine & ((1u << rank) - 1));
    holding.out &= ~(1u << rank);
    begin_move(net);
    move_fact(net, &w->above[role][trump][min(out_above(holding, rank), 15)]);
    move_fact(net, &w->below[role][trump][min(out_below(holding, rank), 15)]);
    move_fact(net, &w->place[role][trump][min(above, 4)][min(below, 4)]);
    move_fact(net, &w->suit_out[role][trump][min(length(holding.out) >> holding.twins, 13)]);
}

INLINE void describe_before_play(Network *net, const Hand *hand) {
    Bidding bidding = describe_table(net, hand);
    if (hand->kind != BLIND) describe_hand(net, hand);
    begin_suit(net);
    if (hand->kind == BID) {
        describe_bids(net, hand, bidding);
    } else if (hand->kind == BLIND) {
        describe_blind_nil(net, hand);
    } else if (hand->kind == DRAW) {
        describe_change(net, hand, hand->stock[hand->drawn]);
        end_move(net, KEEP, 0);
        begin_move(net);
        move_fact(net, &weights.bid.discard);
        end_move(net, DISCARD, 0);
    } else {
        /* No two cards are alike here: the one that goes will be live again. */
        Card cards[MAX_OPTIONS];
        for (int i = 0, count = list_cards(&hand->held[hand->turn], cards); i < count; i++) {
            describe_change(net, hand, cards[i]);
            end_move(net, cards[i], 1u << rank_of(cards[i]));
        }
    }
}

#endif
