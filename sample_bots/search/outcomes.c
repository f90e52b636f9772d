#include "outcomes.h"

const char *const OUTCOME_NAMES[OUTCOMES] = {
    "contract", "nil", "partner_nil", "opponent_nil", "opponents_set", "bags", "game_won", "game_lost",
};

static void add(Outcomes *outcomes, int outcome, int amount) {
    outcomes->sum[outcome] += (float)amount;
    outcomes->count[outcome]++;
}

static bool has_contract(const Hand *hand, int team) {
    return hand->tally.bids[team] != NIL || hand->tally.bids[partner_of(hand->rules, team)] != NIL;
}

void add_outcomes(Outcomes *outcomes, const Hand *before, const Hand *after, float chance) {
    const Rules *rules = after->rules;
    int own = before->turn, own_team = team_of(rules, own);
    for (int seat = 0; seat < rules->players; seat++) {
        /* Another seat's nil is a reason only once it has been bid. */
        const Tally *bidding = seat == own ? &after->tally : &before->tally;
        if (bidding->bids[seat] != NIL || before->tally.taken[seat]) continue;
        int whose = team_of(rules, seat) != own_team ? OPPONENT_NIL : PARTNER_NIL;
        add(outcomes, seat == own ? OWN_NIL : whose, !after->tally.taken[seat]);
    }
    for (int team = 0; team < rules->teams; team++) {
        if (!has_contract(after, team)) continue;
        if (team == own_team) add(outcomes, CONTRACT, after->needed[team] <= 0);
        else add(outcomes, OPPONENTS_SET, after->needed[team] > 0);
    }
    if (bags_cost(rules)) add(outcomes, BAGS, new_bags(rules, &after->tally, own_team));
    if (before->kind != BID) return;
    add(outcomes, GAME_WON, chance == 1);
    add(outcomes, GAME_LOST, chance == 0);
}
