/* What a seat knows: the hand so far, and what each of the others did in it. */
#ifndef POSITION_H
#define POSITION_H

#include "request.h"

/* A past decision, and the table as it was just before. */
typedef struct {
    Hand before;
    int move;
} Clue;

typedef struct {
    int size;       /* of its hand now */
    unsigned suits; /* a bit for each that it may still hold */
    Cards played, known;
    bool has_bid, has_passed;
    int play_count;
    Clue bid, plays[MAX_TRICKS];
} Seat;

typedef struct {
    Hand hand; /* with only the asked seat's cards in it */
    Seat seats[MAX_SEATS];
    Cards unseen;
    Card offered;
} Position;

/* Goes through the hand again, up to the request. False if that leads anywhere else. */
bool read_position(Position *position, const Request *request);

#endif
