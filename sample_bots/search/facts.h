/* What the facts of bidding and of play have in common. Cards are told by how many live cards are
 * above and below them, never by name, so the same facts serve any deck. */
#ifndef FACTS_H
#define FACTS_H

#include "network.h"

/* One suit, as the seat to move sees it. */
typedef struct {
    Ranks mine, out;
    int twins;
} Holding;

INLINE Holding holding_of(const Hand *hand, int suit) {
    return (Holding){hand->held[hand->turn].suit[suit], cards_out(hand, suit), hand->rules->twins};
}

/* A twin that is out counts as above, since it would win if it came later. */
INLINE int out_above(Holding suit, int rank) { return length(suit.out >> (rank & ~suit.twins)); }
INLINE int out_below(Holding suit, int rank) {
    return length(suit.out & ((1u << (rank & ~suit.twins)) - 1)) >> suit.twins;
}

/* For the highest card or the lowest, which is then dropped. With none left it is NO_MORE. */
enum { NO_MORE = 99 };

INLINE int take_highest(Holding *suit) {
    int rank = highest(suit->mine | 1), above = out_above(*suit, rank) + NO_MORE * !suit->mine;
    suit->mine &= ~(1u << rank);
    return min(above, NO_MORE);
}

INLINE int take_lowest(Holding *suit) {
    int below = out_below(*suit, lowest(suit->mine | 1u << 31)) + NO_MORE * !suit->mine;
    suit->mine &= suit->mine - 1;
    return min(below, NO_MORE);
}

/* The last of the steps is for a card that is not there. */
INLINE int gap_step(int from, int to, int steps) {
    return max(min(to - from, steps - 2), (to == NO_MORE) * (steps - 1));
}

INLINE int end_step(int first, int second, int third) {
    return (min(first, 4) * 5 + gap_step(first, second, 5)) * 4 + gap_step(second, third, 4);
}

INLINE int top_step(Holding suit) {
    int first = take_highest(&suit), second = take_highest(&suit);
    return end_step(first, second, take_highest(&suit));
}

INLINE int bottom_step(Holding suit) {
    int first = take_lowest(&suit), second = take_lowest(&suit);
    return end_step(first, second, take_lowest(&suit));
}

/* The lowest of `rest`, and those above it with no card of `dividers` between or alongside. */
INLINE Ranks lowest_run(Ranks rest, Ranks dividers, int twins) {
    const Ranks even = 0x55555555;
    dividers |= twins ? (dividers & even) << 1 | (dividers >> 1 & even) : 0;
    Ranks first = rest & -rest, above = dividers & -first;
    return (rest & ((above & -above) - 1)) | first;
}

INLINE int house_step(const Hand *hand) {
    const Rules *rules = hand->rules;
    bool passes = hand->kind == PLAY ? hand->has_passes : rules->nil_pass;
    bool extra_spades = rules->deck.suit[SPADES] >> (13 << rules->twins);
    return ((int)rules->bidding * 2 + passes) * 2 + extra_spades;
}

INLINE int scoring_step(const Rules *rules) {
    int nil = (rules->nil > 25) + (rules->nil > 75);
    return (rules->failed_nil_tricks_count * 2 + (rules->double_nil != NONE)) * 3 + nil;
}

/* 0 where bags cost nothing, and otherwise higher as the team nears the penalty. */
INLINE int bag_step(const Hand *hand, int team) {
    if (!bags_cost(hand->rules)) return 0;
    int room = hand->rules->bag_limit - hand->game->bags[team] + min(hand->needed[team], 0);
    return room <= 0 ? 1 : 1 + (room <= 7) + (room <= 5) + (room <= 3) + (room <= 2) + (room <= 1);
}

#endif
