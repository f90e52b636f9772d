#include "slips.h"

#include <math.h>

#include "policy.h"

const char *const SLIP_NAMES[SLIPS] = {
    "on_nil", "covering", "against_nil", "nil_bids", "opponent_bids", "partner_bids",
};

/* The policy is no perfect player, so even a better one seems to it to slip this often. */
static const float SEEMING = 0.1f;

static int role_of(const Hand *hand) {
    if (hand->live_nils >> hand->turn & 1) return ON_NIL;
    return hand->live_nils >> partner_of(hand->rules, hand->turn) & 1 ? COVERING : AGAINST_NIL;
}

static int sound_move(const Hand *hand) {
    Opinion opinion;
    weigh(hand, &opinion);
    return opinion.options[opinion.favourite].move;
}

static int biased_bid(const Hand *hand, float bias, Dice *dice) {
    int sound = sound_move(hand), bid = sound + (int)floorf(bias + roll_fraction(dice));
    return sound != NIL && bid > NIL && bids_open(hand) >> bid & 1 ? bid : sound;
}

static int opponents_card(const Hand *hand, const float *slips, Dice *dice) {
    int role = role_of(hand);
    if (roll_fraction(dice) * (1 - SEEMING) >= slips[role] - SEEMING) return sound_move(hand);
    if (role == AGAINST_NIL) {
        /* A weak player overlooks the nil, which helps it more than random cards do. */
        Hand unaware = *hand;
        unaware.live_nils = 0;
        return sound_move(&unaware);
    }
    Opinion opinion;
    weigh(hand, &opinion);
    return opinion.options[roll(dice, opinion.count)].move;
}

void play_out_with_slips(Hand *hand, int team, const float *slips, Dice dice) {
    while (hand->tricks_left && (hand->kind != PLAY || hand->live_nils)) {
        Dice turn = {dice.state + (uint64_t)(hand->tricks_left * MAX_SEATS + hand->turn)};
        bool is_ours = team_of(hand->rules, hand->turn) == team;
        if (hand->kind == BID)
            make_move(hand, biased_bid(hand, slips[is_ours ? PARTNER_BIDS : OPPONENT_BIDS], &turn));
        else if (hand->kind == PLAY && !is_ours) make_move(hand, opponents_card(hand, slips, &turn));
        else make_move(hand, sound_move(hand));
    }
    play_out(hand);
}
