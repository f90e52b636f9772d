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
    Card offered;                      /* in the two-player draw */
} Request;

Rules read_rules(Json json);
void read_request(Json json, const Rules *rules, Request *request);

#endif
