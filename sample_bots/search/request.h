/* Reads what the referee tells a seat, and spells moves for it. */
#ifndef REQUEST_H
#define REQUEST_H

#include "json.h"
#include "slips.h"

/* What `game_start` says. */
typedef struct {
    Rules rules;
    char letters[SUITS][17]; /* of each suit's ranks, from the lowest */
    bool judging;
} Table;

/* Twins have one name, so every card here is the lower of its pair. */
typedef struct {
    int count;
    Card cards[MAX_DECK];
} Names;

/* What a `review` notice says of the next request. Its moves are spelt as in the protocol, and
 * each is empty unless it was given. */
typedef struct {
    char played[16], better[16];
    float slips[SLIPS];
} Review;

enum { NO_MOVE = -1 };

typedef struct {
    Kind kind;
    Game game;
    int seat, dealer, seed, time_ms;
    int bids[MAX_SEATS];
    bool blind[MAX_SEATS];
    Names held, discards, passed, received, plays; /* `plays` are this hand's, in order */
    Card offered;                                  /* in the two-player draw */
    int played, better;                            /* from a `review`, or else NO_MOVE */
    const float *slips;
} Request;

void read_table(Json json, Table *table);

void read_review(Json json, Review *review);

/* False if it is of a kind that this bot doesn't know. */
bool read_request(Json json, const Table *table, const Review *review, Request *request);

/* In quotes, unless it is a bid that is not a `key`. */
void print_move(const Table *table, Kind kind, int move, bool is_key);

#endif
