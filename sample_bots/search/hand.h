/* A hand in progress, at any table and under any rules. */
#ifndef HAND_H
#define HAND_H

#include "game.h"

typedef enum { BLIND, DRAW, BID, PASS, PLAY, KINDS } Kind;

/* A move is a bid, a card, or one of these. */
enum { LOOK, GO_BLIND };
enum { KEEP, DISCARD };

/* What a seat has shown in a suit. Each sign has a byte, with a bit for each seat. */
enum { VOID = 0, LED = 8, DUCKED = 16, SHED = 24 };

enum { STOCK = 52, MAX_TURNS = 2 * MAX_SEATS + 2 * MOST_PASSED * MAX_TEAMS };

typedef struct {
    /* The secrets. A policy reads only the cards of the seat to move, and the one on offer. */
    Cards held[MAX_SEATS], discards[2];
    uint8_t stock[STOCK];

    const Game *game;
    const Rules *rules;
    Tally tally;
    Kind kind;
    int turn, first_seat, drawn;
    struct {
        uint8_t kind, seat;
    } agenda[MAX_TURNS]; /* the turns before the first lead */
    int step, steps;
    bool has_passes;

    Cards unplayed;
    uint32_t shown[SUITS];
    unsigned live_nils; /* a bit for each seat whose nil can still be made */
    int needed[MAX_TEAMS], stake[MAX_TEAMS], finish[MAX_TEAMS], tricks_left;
    bool may_lead_spades;
    int place; /* cards on the table; the next three apply once there is one */
    int led, winner;
    Card best;
} Hand;

/* With no cards dealt. */
void begin_hand(Hand *hand, const Game *game, int dealer);

/* Goes on to the next turn before the play, whether or not a move was made in this one. */
void next_turn(Hand *hand);

void draw_card(Hand *hand, int choice);
void move_before_play(Hand *hand, int move);

/* The score of a team that makes all that it has bid, and an ordinary bid for each yet to come. */
int hoped_score(const Hand *hand, const Tally *tally, int team);
int best_rival_hope(const Hand *hand, int team);

/* How two hoped scores would leave the game: who is at the target, and about how far ahead. */
enum { FINISHES = 4 * 9 };
int finish_step(const Game *game, int own, int rival);

INLINE unsigned bids_open(const Hand *hand) {
    int spades = length(hand->held[hand->turn].suit[SPADES]);
    return allowed_bids(hand->rules, &hand->tally, hand->turn, spades);
}

/* A bit for each suit that the seat to move can play, or pass. */
INLINE unsigned suits_open(const Hand *hand) {
    const Ranks *mine = hand->held[hand->turn].suit;
    unsigned held = (mine[0] > 0) | (mine[1] > 0) << 1 | (mine[2] > 0) << 2 | (mine[3] > 0) << 3;
    unsigned leads = hand->may_lead_spades || hand->kind == PASS ? 15 : 7;
    unsigned open = held & (hand->place ? 1u << hand->led : leads);
    return open ? open : held;
}

/* Cards that another seat may hold, as far as the seat to move knows. */
INLINE Ranks cards_out(const Hand *hand, int suit) {
    int seat = hand->turn;
    Ranks seen = hand->held[seat].suit[suit] | hand->discards[seat & 1].suit[suit];
    return hand->unplayed.suit[suit] & ~seen;
}

INLINE void finish_trick(Hand *hand) {
    const Rules *rules = hand->rules;
    int winner = hand->winner, team = team_of(rules, winner);
    hand->tally.taken[winner]++;
    hand->needed[team] -= hand->tally.bids[winner] != NIL || rules->failed_nil_tricks_count;
    if (hand->live_nils >> winner & 1) {
        hand->live_nils &= ~(1u << winner);
        if (is_double_nil(rules, &hand->tally, team))
            hand->live_nils &= ~(1u << partner_of(rules, winner));
    }
    hand->tricks_left--;
    hand->turn = winner;
    hand->place = 0;
}

INLINE void play_card(Hand *hand, Card card) {
    const Rules *rules = hand->rules;
    int seat = hand->turn, suit = suit_of(card), place = hand->place;
    hand->held[seat].suit[suit] &= ~(1u << rank_of(card));
    flip(&hand->unplayed, card);
    hand->may_lead_spades |= suit == SPADES;

    /* Spades are numbered above all other cards. Of twins, the later wins. */
    int led = hand->led = place ? hand->led : suit;
    bool follows = suit == led;
    bool wins =
        (place == 0) | ((follows | (suit == SPADES)) & ((card | rules->twins) >= hand->best));
    bool ducks = follows & !wins & (2 * place >= rules->players) &
                 (hand->winner != partner_of(rules, seat));
    hand->shown[led] |= (uint32_t)(!follows << VOID | !place << LED | ducks << DUCKED) << seat;
    hand->shown[suit] |= (uint32_t)!follows << SHED << seat;
    hand->best = wins ? card : hand->best;
    hand->winner = wins ? seat : hand->winner;
    hand->turn = left_of(rules, seat);
    if (++hand->place == rules->players) finish_trick(hand);
}

INLINE void make_move(Hand *hand, int move) {
    if (hand->kind == PLAY) play_card(hand, move);
    else move_before_play(hand, move);
}

#endif
