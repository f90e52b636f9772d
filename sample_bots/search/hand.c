#include "hand.h"

static void plan(Hand *hand, Kind kind, int seat) {
    hand->agenda[hand->steps].kind = (uint8_t)kind;
    hand->agenda[hand->steps++].seat = (uint8_t)seat;
}

static int nth_seat(const Hand *hand, int n) {
    return (hand->first_seat + n) % hand->rules->players;
}

static void plan_bids(Hand *hand) {
    const Rules *rules = hand->rules;
    bool draws = rules->players == 2;
    for (int n = 0; n < rules->players; n++) {
        int seat = nth_seat(hand, n);
        int behind = top_score(hand->game) - hand->game->scores[team_of(rules, seat)];
        if (rules->blind_nil != NONE && behind >= rules->blind_nil_behind) plan(hand, BLIND, seat);
        if (!draws) plan(hand, BID, seat);
    }
    for (int n = 0; draws && n < STOCK / 2 + 2; n++)
        plan(hand, n < STOCK / 2 ? DRAW : BID, nth_seat(hand, n));
}

static void plan_passes(Hand *hand) {
    const Rules *rules = hand->rules;
    unsigned done = 0;
    for (int n = 0; n < rules->players; n++) {
        int seat = nth_seat(hand, n), partner = partner_of(rules, seat);
        bool is_own_size = hand->tally.blind[seat] && rules->blind_nil_pass;
        int size = is_own_size ? rules->blind_nil_pass : rules->nil_pass;
        if (hand->tally.bids[seat] != NIL || done >> seat & 1 || !size) continue;
        done |= 1u << partner;
        for (int card = 0; card < 2 * size; card++) plan(hand, PASS, card < size ? seat : partner);
        hand->has_passes = true;
    }
}

static int contract_of(const Rules *rules, const Tally *tally, int team) {
    int contract = 0, ordinary = rules->tricks / rules->players;
    for (int seat = team; seat < rules->players; seat += rules->teams)
        contract += tally->bids[seat] == NO_BID ? ordinary : tally->bids[seat];
    return contract;
}

int hoped_score(const Hand *hand, const Tally *tally, int team) {
    const Rules *rules = hand->rules;
    if (is_double_nil(rules, tally, team)) return hand->game->scores[team] + rules->double_nil;
    int score = hand->game->scores[team] + contract_stake(rules, contract_of(rules, tally, team));
    for (int seat = team; seat < rules->players; seat += rules->teams)
        if (tally->bids[seat] == NIL) score += tally->blind[seat] ? rules->blind_nil : rules->nil;
    return score;
}

int best_rival_hope(const Hand *hand, int team) {
    int best = INT_MIN;
    for (int rival = 0; rival < hand->rules->teams; rival++)
        if (rival != team) best = max(best, hoped_score(hand, &hand->tally, rival));
    return best;
}

int finish_step(const Game *game, int own, int rival) {
    const Rules *rules = game->rules;
    bool is_last = game->hands_played + 1 >= rules->max_hands, has_target = rules->target != NONE;
    int there = (is_last || (has_target && own >= rules->target)) +
                2 * (is_last || (has_target && rival >= rules->target));
    /* Every point counts at the end, and only large leads before it. */
    int lead = there ? own - rival : (own - rival) / 3, size = lead < 0 ? -lead : lead;
    int step = (size > 2) + (size > 15) + (size > 45) + (size > 100);
    return 9 * there + 4 + (lead < 0 ? -step : step);
}

static void begin_play(Hand *hand) {
    const Rules *rules = hand->rules;
    const Tally *tally = &hand->tally;
    hand->kind = PLAY;
    hand->turn = hand->first_seat;
    for (int seat = 0; seat < rules->players; seat++)
        hand->live_nils |= (unsigned)(tally->bids[seat] == NIL) << seat;
    for (int team = 0; team < rules->teams; team++) {
        int hope = hoped_score(hand, tally, team);
        hand->needed[team] = tricks_needed(rules, tally, team);
        hand->stake[team] = contract_stake(rules, hand->needed[team]);
        hand->finish[team] = finish_step(hand->game, hope, best_rival_hope(hand, team));
    }
}

void next_turn(Hand *hand) {
    if (hand->step == hand->steps && !hand->has_passes) plan_passes(hand);
    if (hand->step == hand->steps) return begin_play(hand);
    hand->kind = hand->agenda[hand->step].kind;
    hand->turn = hand->agenda[hand->step++].seat;
    if (hand->kind == BID && hand->tally.bids[hand->turn] != NO_BID) next_turn(hand);
    else if (hand->kind == BLIND && !(bids_open(hand) >> NIL & 1)) next_turn(hand);
}

void begin_hand(Hand *hand, const Game *game, int dealer) {
    const Rules *rules = game->rules;
    *hand = (Hand){
        .game = game,
        .rules = rules,
        .first_seat = left_of(rules, dealer),
        .unplayed = rules->deck,
        .tricks_left = rules->tricks,
        .may_lead_spades = rules->free_spade_leads,
    };
    for (int seat = 0; seat < MAX_SEATS; seat++) hand->tally.bids[seat] = NO_BID;
    plan_bids(hand);
    next_turn(hand);
}

void draw_card(Hand *hand, int choice) {
    flip(&hand->held[hand->turn], hand->stock[hand->drawn + (choice == DISCARD)]);
    flip(&hand->discards[hand->turn], hand->stock[hand->drawn + (choice == KEEP)]);
    hand->drawn += 2;
}

void move_before_play(Hand *hand, int move) {
    int seat = hand->turn;
    if (hand->kind == BID) {
        hand->tally.bids[seat] = move;
    } else if (hand->kind == DRAW) {
        draw_card(hand, move);
    } else if (hand->kind == PASS) {
        flip(&hand->held[seat], move);
        flip(&hand->held[partner_of(hand->rules, seat)], move);
    } else if (move == GO_BLIND) {
        hand->tally.blind[seat] = true;
        hand->tally.bids[seat] = NIL;
    }
    next_turn(hand);
}
