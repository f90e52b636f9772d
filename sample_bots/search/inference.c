#include "inference.h"

#include <math.h>
#include <stdlib.h>

#include "policy.h"

/* The slacks are about those that best explain the moves in games between searching bots. */
const Trust PARTNER = {1.8f, 1.8f, 0.002f, 0, 1.4f, 0.04f, 0.05f, 0};
const Trust OPPONENT = {3.5f, 3.5f, 0.005f, 0.3f, 1.9f, 0.12f, 0.3f, 0};

static const double WRONG_COUNT = 0.001;
static const float DRAW_SLACK = 2;

static void imagine(Clue *clue, const Hand *hand, const Cards *held) {
    int seat = clue->before.turn;
    clue->before.held[seat] = *held;
    clue->before.discards[seat & 1] = hand->discards[seat & 1];
}

/* The chance of this bid, from a seat that means another. A bias of 0.3 adds 1 to 30% of bids. */
static float chance_of_saying(int bid, int meant, float bias) {
    if (bias == 0 || bid == NIL || meant == NIL) return bid == meant;
    return fmaxf(0, 1 - fabsf(fmaxf(1, (float)meant + bias) - (float)bid));
}

double bid_fit(Seat *seat, const Hand *hand, const Trust *trust) {
    if (!seat->has_bid) return 1;
    const Hand *before = &seat->bid.before;
    Cards held = hand->held[before->turn];
    for (int suit = 0; suit < SUITS; suit++) held.suit[suit] |= seat->played.suit[suit];
    imagine(&seat->bid, hand, &held);

    /* A bid that counted spades is not quite binding, or the walk could not start. */
    int bid = seat->bid.move;
    if (!(bids_open(before) >> bid & 1))
        return seat->has_passed ? 0.3 : pow(WRONG_COUNT, abs(bid - length(held.suit[SPADES])));

    Opinion opinion;
    float chances[MAX_OPTIONS], fit = 0;
    weigh(before, &opinion);
    /* After passing, these are not quite the cards that it bid on. */
    float slack = bid == NIL ? trust->nil_slack : trust->bid_slack;
    option_chances(&opinion, slack * (seat->has_passed ? 3 : 1), chances);
    for (int i = 0; i < opinion.count; i++)
        fit += chances[i] * chance_of_saying(bid, opinion.options[i].move, trust->bid_bias);
    /* Many players pass up a nil that the policy would bid. */
    if (bid != NIL && opinion.options[0].move == NIL)
        fit *= 1 + trust->missed_nil * chances[0] / (1.001f - chances[0]);
    return fit + trust->odd_bid;
}

static float card_fit(const Clue *clue, const Trust *trust) {
    Opinion opinion;
    float chances[MAX_OPTIONS], fit = 0;
    weigh(&clue->before, &opinion);
    option_chances(&opinion, trust->card_slack, chances);
    for (int i = 0; i < opinion.count; i++) {
        const Option *option = &opinion.options[i];
        if (suit_of(option->move) != suit_of(clue->move) ||
            !(option->alike >> rank_of(clue->move) & 1))
            continue;
        fit = chances[i] * (1 - trust->odd_card) + trust->odd_card / (float)opinion.count;
        int others = length(option->alike) - 1, twins = clue->before.rules->twins;
        if ((option->move | twins) != (clue->move | twins))
            fit *= trust->high_of_run / (float)others;
        else if (others) fit *= 1 - trust->high_of_run;
    }
    return fit;
}

double play_fit(Seat *seat, const Hand *hand, const Trust *trust) {
    if (!seat->play_count) return 1;
    Cards held = hand->held[seat->plays[0].before.turn];
    double fit = 1;
    for (Clue *clue = seat->plays + seat->play_count; clue-- > seat->plays;) {
        flip(&held, clue->move);
        imagine(clue, hand, &held);
        fit *= card_fit(clue, trust);
    }
    return fit;
}

/* Each card is judged as if it were the first on offer. It was kept if it was on top and worth
 * keeping, or lay under one that was not. */
void keeping_odds(const Position *position, float *odds) {
    Hand first = position->hand;
    first.turn = !first.turn;
    first.kind = DRAW;
    first.unplayed = first.rules->deck;
    first.discards[first.turn] = first.held[first.turn] = (Cards){0};
    for (int seat = 0; seat < 2; seat++) {
        first.tally.bids[seat] = first.tally.blind[seat] ? NIL : NO_BID;
        first.needed[seat] = 0;
    }
    Card cards[MAX_DECK];
    int count = list_cards(&first.unplayed, cards);
    float discarded = 0, chances[2];
    for (int i = 0; i < count; i++) {
        Opinion opinion;
        first.stock[first.drawn] = (uint8_t)cards[i];
        weigh(&first, &opinion);
        option_chances(&opinion, DRAW_SLACK, chances);
        odds[cards[i]] = chances[KEEP];
        discarded += chances[DISCARD] / (float)count;
    }
    for (int i = 0; i < count; i++) {
        float kept = (odds[cards[i]] + discarded) / 2;
        odds[cards[i]] = kept / (1 - kept);
    }
}
