/* What the referee tells a seat, at any size of table. */
#ifndef REQUEST_H
#define REQUEST_H

#include "cards.h"
#include "game.h"
#include "json.h"

typedef struct {
    int seat;
    Card card;
} Play;

typedef struct {
    Game game;
    Tally tally;
    int seat, dealer, seed, time_ms;
    bool judging;
    int held_count, discard_count, play_count;
    Card held[MAX_CARDS], discards[MAX_CARDS];
    Play plays[MAX_SEATS * MAX_CARDS]; /* this hand's cards so far, in order */
    unsigned legal_bids;               /* a bit for each */
    bool has_passed[MAX_SEATS];
    Cards with_partner; /* what it has passed, and not had back */
    Card offered;                      /* in the two-player draw */
} Request;

/* Sets `whole_deck` and `spade_letters`. */
void read_deck(Json json);
Rules read_rules(Json json);
void read_request(Json json, const Rules *rules, Request *request);

#endif
