/* What the policy is told when a card is to be played. */
#ifndef CARD_FACTS_H
#define CARD_FACTS_H

#include "facts.h"

/* The seats around the one to move. A larger table has more opponents than these. */
typedef struct {
    int seat, left, partner, right;
    unsigned opponents; /* a bit for each */
} Neighbours;

INLINE Neighbours neighbours_of(const Hand *hand) {
    const Rules *rules = hand->rules;
    int seat = hand->turn, partner = partner_of(rules, seat);
    unsigned opponents = ((1u << rules->players) - 1) & ~(1u << seat | 1u << partner);
    return (Neighbours){seat, left_of(rules, seat), partner, right_of(rules, seat), opponents};
}

/* Leading; before the partner; after it; or last. */
INLINE int place_step(const Hand *hand) {
    int place = hand->place;
    return (place > 0) + (2 * place >= hand->rules->players) + (place == hand->rules->players - 1);
}

/* No nil, a live one, or a failed one. */
INLINE int nil_step(const Hand *hand, int seat) {
    return 2 * (hand->tally.bids[seat] == NIL) - (hand->live_nils >> seat & 1);
}

INLINE int owed_step(const Hand *hand, int seat) {
    return clamp(hand->tally.bids[seat] - hand->tally.taken[seat] + 1, 0, 4);
}

/* Each sign's byte, with bits for the left, the partner and the right. The last of those also
 * stands for a void in any farther opponent. */
INLINE uint32_t signs_of(const Hand *hand, Neighbours near, int suit) {
    const uint32_t shown = hand->shown[suit], each = 0x01010101;
    uint32_t others = !!(shown & near.opponents & ~(1u << near.left));
    return (shown >> near.left & each) | (shown >> near.partner & each) << 1 |
           ((shown >> near.right & each) | others) << 2;
}

/* Returns which nil matters most, from 0 for none to 5. */
INLINE int describe_trick(Network *net, const Hand *hand, Neighbours near) {
    const CardWeights *w = &weights.card;
    int players = hand->rules->players, to_come = players - 1 - hand->place;
    unsigned behind = ((1u << to_come) - 1) << near.left;
    behind = (behind | behind >> players) & ((1u << players) - 1);

    int is_on = hand->place > 0, suit = suit_of(hand->best);
    int winner = is_on * ((hand->winner != near.partner) * (1 + (hand->winner != near.right)));
    int trumps = is_on * ((suit == SPADES) + (hand->led == SPADES));
    int above = is_on * min(out_above(holding_of(hand, suit), rank_of(hand->best)), 3);
    unsigned ruffers = is_on * (behind & hand->shown[hand->led] & ~hand->shown[SPADES]);
    position_fact(net, &w->trick[place_step(hand)][winner][trumps][above]);
    position_fact(net, &w->behind[to_come][!!(ruffers & near.opponents)]
                                 [ruffers >> near.partner & 1][hand->may_lead_spades]);

    unsigned nils = hand->live_nils, theirs = nils & near.opponents;
    bool is_far = theirs & ~(1u << near.left | 1u << near.right);
    bool is_winning = is_on & nils >> hand->winner;
    position_fact(net, &w->own_nils[nil_step(hand, near.seat)][nil_step(hand, near.partner)]
                                   [hand->rules->failed_nil_tricks_count]);
    position_fact(net, &w->their_nils[nil_step(hand, near.left)][nil_step(hand, near.right)][is_far]
                                     [is_winning]);
    unsigned next = is_on ? behind : 1u << near.left;
    return nils >> near.seat & 1      ? 1
           : nils >> near.partner & 1 ? 2
           : theirs                   ? 2 + !!(theirs & next) + 2 * !!(theirs & ~next)
                                      : 0;
}

INLINE int stake_step(int stake) { return clamp((stake - 10) / 20, 0, 4) + (stake > 150); }

INLINE void describe_contracts(Network *net, const Hand *hand, Neighbours near) {
    const CardWeights *w = &weights.card;
    const Rules *rules = hand->rules;
    /* Of several other teams, the one that this trick would go to matters most. */
    bool is_theirs = (hand->place > 0) & near.opponents >> hand->winner;
    int team = team_of(rules, near.seat),
        rival = team_of(rules, is_theirs ? hand->winner : near.left);
    int own = hand->needed[team], theirs = hand->needed[rival], left = hand->tricks_left;
    int spare = left;
    for (int each = 0; each < MAX_TEAMS; each++) spare -= max(hand->needed[each], 0);

    position_fact(net, &w->own_need[clamp(own, 0, 9)][clamp(left - max(own, 0) + 1, 0, 13)]);
    position_fact(net,
                  &w->their_need[clamp(theirs, 0, 9)][clamp(left - max(theirs, 0) + 1, 0, 13)]);
    position_fact(net, &w->spare[clamp(spare + 2, 0, 7)][own > 0][theirs > 0]);
    position_fact(net, &w->bags[bag_step(hand, team)][bag_step(hand, rival)]);
    position_fact(net, &w->owed[owed_step(hand, near.left)][owed_step(hand, near.partner)]
                               [owed_step(hand, near.right)]);
    position_fact(net, &w->finish[hand->finish[team]]);
    position_fact(net, &w->stakes[stake_step(hand->stake[team])][stake_step(hand->stake[rival])]);
    position_fact(net, &w->house[house_step(hand)]);
    position_fact(net, &w->scoring[scoring_step(rules)]);
}

INLINE void describe_holdings(Network *net, const Hand *hand, Neighbours near) {
    const CardWeights *w = &weights.card;
#pragma GCC unroll 4
    for (int suit = 0; suit < SUITS; suit++) {
        Holding holding = holding_of(hand, suit), rest = holding;
        int size = length(holding.mine), first = take_highest(&rest), second = take_highest(&rest);
        if (suit == SPADES) {
            int out = min(length(holding.out) >> holding.twins, 9);
            position_fact(net, &w->spades[min(size, 6)][min(first, 3)][min(second, 3)]);
            position_fact(net, &w->spades_out[out][signs_of(hand, near, SPADES) & 7]);
        } else {
            int below = take_lowest(&holding), danger = (below > 0) + (below > 2);
            position_fact(net, &w->side[min(size, 4)][min(first, 2)][min(second, 2)][danger]);
        }
    }
}

INLINE void describe_suit(Network *net, const Hand *hand, Neighbours near, int suit) {
    const CardWeights *w = &weights.card;
    Holding holding = holding_of(hand, suit);
    bool trump = suit == SPADES, follows = !hand->place | (suit == hand->led);
    int size = min(length(holding.mine), 6), out = min(length(holding.out) >> holding.twins, 9);
    uint32_t signs = signs_of(hand, near, suit);
    begin_suit(net);
    suit_fact(net, &w->suit_length[trump][follows][size - 1][out]);
    suit_fact(net, &w->top[trump][top_step(holding)]);
    suit_fact(net, &w->bottom[trump][bottom_step(holding)]);
    suit_fact(net, &w->voids[trump][signs >> VOID & 7][signs >> LED & 7]);
    suit_fact(net, &w->ducks[trump][signs >> DUCKED & 7][signs >> SHED & 7]);
}

/* The ranks of a suit that would be winning the trick. */
INLINE Ranks winning_ranks(const Hand *hand, int suit) {
    Ranks higher = ~0u << (rank_of(hand->best) & ~hand->rules->twins);
    Ranks ranks = suit == suit_of(hand->best) ? higher : -(Ranks)(suit == SPADES);
    return ranks | -(Ranks)!hand->place;
}

INLINE Ranks next_run(const Hand *hand, int suit, Ranks rest) {
    Ranks winning = winning_ranks(hand, suit);
    Ranks run = lowest_run(rest, cards_out(hand, suit), hand->rules->twins);
    return run & ~winning ? run & ~winning : run;
}

INLINE void describe_card(Network *net, const Hand *hand, int nils, int suit, Ranks run) {
    const CardWeights *w = &weights.card;
    Holding holding = holding_of(hand, suit);
    int rank = lowest(run), place = place_step(hand);
    Ranks winning = winning_ranks(hand, suit), lower = (1u << rank) - 1;
    Ranks above = holding.mine & ~run & ~lower, below = holding.mine & lower;
    bool trump = suit == SPADES, wins = run & winning;
    bool only_just = !(wins ? below & winning : above & ~winning);
    int use = (place > 0) * (1 + (suit != hand->led)); /* lead, follow, or neither */
    int passed_over = length(holding.out & (lower ^ ~winning));

    begin_move(net);
    move_fact(net, &w->above[trump][wins][place][min(out_above(holding, rank), 7)]);
    move_fact(net, &w->below[trump][wins][min(out_below(holding, rank), 7)][min(passed_over, 2)]);
    move_fact(net, &w->role[use][wins][only_just][!above][!below]);
    move_fact(net, &w->run[trump][min(length(run), 3) - 1][min(length(above), 2)]
                          [min(length(below), 2)]);
    move_fact(net, &w->nil_effect[nils][place][wins]);
    end_move(net, card_of(suit, rank), run);
}

INLINE void describe_play(Network *net, const Hand *hand) {
    unsigned suits = suits_open(hand);
    int first = lowest(suits);
    Ranks mine = hand->held[hand->turn].suit[first];
    if (!(suits & (suits - 1)) & (next_run(hand, first, mine) == mine)) {
        net->opinion->options[net->count++] = (Option){card_of(first, lowest(mine)), mine, 0};
        return;
    }
    Neighbours near = neighbours_of(hand);
    int nils = describe_trick(net, hand, near);
    describe_contracts(net, hand, near);
    describe_holdings(net, hand, near);
    for (; suits; suits &= suits - 1) {
        int suit = lowest(suits);
        describe_suit(net, hand, near, suit);
        for (Ranks rest = hand->held[near.seat].suit[suit], run; rest; rest ^= run)
            describe_card(net, hand, nils, suit, run = next_run(hand, suit, rest));
    }
}

#endif
