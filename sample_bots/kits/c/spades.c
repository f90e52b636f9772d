/* The helpers that spades.h declares. No need to edit this. */
#include "spades.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char rank_letters[MAX_CARDS] = SPADES_RANKS;
static char pending_note[201];

Card card_of(const char *text) {
    const char *ranks = *text && text[1] == 'S' ? rank_letters : SPADES_RANKS;
    const char *rank = *text ? strrchr(ranks, *text) : NULL;
    return rank ? (Card){(int)(rank - ranks) + 2, text[1]} : (Card){0, 0};
}

Cards cards_of(const char *text) {
    Cards cards = {.count = 0};
    for (text += strspn(text, " "); *text && cards.count < MAX_CARDS; text += strspn(text, " ")) {
        cards.at[cards.count++] = card_of(text);
        text += strcspn(text, " ");
    }
    return cards;
}

bool beats(Card card, Card best) {
    return card.suit == best.suit ? card.rank >= best.rank : card.suit == 'S';
}

static int best_place(const Cards *cards) {
    int best = 0;
    for (int i = 1; i < cards->count; i++)
        if (beats(cards->at[i], cards->at[best])) best = i;
    return best;
}

bool would_win(const Trick *trick, Card card) {
    return trick->cards.count == 0 || beats(card, trick->cards.at[best_place(&trick->cards)]);
}

int winning_seat(const Request *request) {
    if (request->trick.cards.count == 0) return NONE;
    return (request->trick.leader + best_place(&request->trick.cards)) % request->rules.players;
}

int nearest_bid(const Request *request, int tricks) {
    int best = NONE;
    for (int i = 0; i < request->bid_count; i++) {
        int bid = request->legal_bids[i];
        if ((bid || !tricks) && (best == NONE || abs(bid - tricks) < abs(best - tricks))) best = bid;
    }
    return best == NONE ? NIL : best;
}

void note(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(pending_note, sizeof pending_note, format, arguments);
    va_end(arguments);
}

const char *last_note(void) {
    return pending_note;
}

static int by_suit_and_rank(const void *left, const void *right) {
    const Card *a = left, *b = right;
    return a->suit == b->suit ? a->rank - b->rank : a->suit - b->suit;
}

Request bid_request(const char *hand) {
    Request request = {
        .rules = {.players = 4, .max_hands = 100, .nil = 100, .bag_penalty = 100,
                  .blind_nil_behind = 100, .target = 500, .time_limit_s = NONE, .mercy = NONE,
                  .double_nil = 400, .bag_limit = NONE, .blind_nil = NONE,
                  .failed_nil_tricks_count = true, .break_spades = true, .min_team_bid = NONE,
                  .nil_pass = NONE, .blind_nil_pass = NONE},
        .teams = 2, .dealer = 3, .hand_number = 1, .time_ms = 1000, .bank_ms = 5000, .partner = 2,
        .hand = cards_of(hand),
        .bids = {NONE, NONE, NONE, NONE},
        .trick = {.winner = NONE},
    };
    for (int bid = 0; bid <= request.hand.count && bid < MAX_CARDS; bid++)
        request.legal_bids[request.bid_count++] = bid;
    qsort(request.hand.at, (size_t)request.hand.count, sizeof(Card), by_suit_and_rank);
    return request;
}

Request play_request(const char *hand, const char *trick) {
    Request request = bid_request(hand);
    Cards played = cards_of(trick);
    request.trick.cards = played;
    request.seat = played.count;
    request.team = request.seat % 2;
    request.partner = (request.seat + 2) % 4;
    for (int seat = 0; seat < 4; seat++) request.bids[seat] = 3;
    for (int i = 0; i < request.hand.count; i++) {
        Card card = request.hand.at[i];
        if (played.count ? card.suit == played.at[0].suit : card.suit != 'S')
            request.legal.at[request.legal.count++] = card;
    }
    if (request.legal.count == 0) request.legal = request.hand;
    return request;
}
