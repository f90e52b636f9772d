/* A four-player hand in progress: the bidding, then the tricks. */
#ifndef HAND_H
#define HAND_H

#include "cards.h"
#include "game.h"

enum { SEATS = 4, TRICKS = 13 };

typedef struct {
    Cards held[SEATS]; /* the only secret: a policy reads just that of the seat to move */
    const Game *game;
    Tally tally;
    Cards unplayed;
    unsigned voids[SUITS]; /* a bit for each seat that has failed to follow the suit */
    int turn, bids_made, tricks_left;
    int place; /* cards on the table; the next three apply once there is one */
    int led, winner;
    Card best;
} Hand;

static inline int left_of(int seat) { return (seat + 1) & 3; }
static inline int partner_of(int seat) { return seat ^ 2; }
static inline int right_of(int seat) { return (seat + 3) & 3; }
static inline int team_of(int seat) { return seat & 1; }

static inline Hand new_hand(const Game *game, int dealer) {
    Hand hand = {.game = game, .turn = left_of(dealer), .tricks_left = TRICKS};
    hand.unplayed = whole_deck;
    for (int seat = 0; seat < SEATS; seat++) hand.tally.bids[seat] = NONE;
    return hand;
}

static inline bool is_bidding(const Hand *hand) { return hand->bids_made < SEATS; }

static inline void make_bid(Hand *hand, int bid) {
    hand->tally.bids[hand->turn] = bid;
    hand->bids_made++;
    hand->turn = left_of(hand->turn);
}

static inline bool spades_broken(const Hand *hand) {
    return hand->game->rules.free_spade_leads || (whole_deck ^ hand->unplayed) & whole_suit(SPADES);
}

static inline unsigned bids_open(const Hand *hand) {
    int spades = length(holding(hand->held[hand->turn], SPADES));
    return allowed_bids(hand->game, &hand->tally, hand->turn, TRICKS, spades);
}

static inline Cards playable(const Hand *hand) {
    return legal_cards(hand->held[hand->turn], hand->led, hand->place == 0, spades_broken(hand));
}

static inline void play_card(Hand *hand, Card card) {
    int seat = hand->turn;
    hand->held[seat] &= ~only(card);
    hand->unplayed &= ~only(card);
    if (hand->place == 0) hand->led = suit_of(card);
    if (hand->place == 0 || beats(card, hand->best)) {
        hand->best = card;
        hand->winner = seat;
    }
    hand->voids[hand->led] |= (unsigned)(suit_of(card) != hand->led) << seat;
    hand->turn = left_of(seat);
    if (++hand->place == SEATS) {
        hand->tally.taken[hand->winner]++;
        hand->tricks_left--;
        hand->turn = hand->winner;
        hand->place = 0;
    }
}

/* A move is a bid or a card, whichever is due. */
static inline void make_move(Hand *hand, int move) {
    if (is_bidding(hand)) make_bid(hand, move);
    else play_card(hand, move);
}

#endif
