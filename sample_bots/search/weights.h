/* All that has been learnt for one size of table. It is rows of numbers, and each fact that can
 * be true of a position or a move has its own: an index has as many values as the fact in its
 * place. card_facts.h and bid_facts.h say what the facts are. */
#ifndef WEIGHTS_H
#define WEIGHTS_H

#include "hand.h"

/* Whole numbers, so that every processor gets the same sums. A weight of 1 is stored as ONE. */
enum { WIDTH = 64, LANES = 16, ONE = 128 };

typedef int16_t Lanes __attribute__((vector_size(2 * LANES)));
typedef union {
    Lanes part[WIDTH / LANES];
    int16_t unit[WIDTH];
} Row;

/* A fact about the whole position adds to the units, and also to what each is worth. */
typedef struct {
    Row sum, worth;
} Pair;

enum { HOUSES = 4 * 2 * 2, SCORINGS = 2 * 2 * 3, BAG_STEPS = 7, ENDS = 5 * 5 * 4 };

typedef struct {
    Pair trick[4][3][3][4], behind[MAX_SEATS][2][2][2], own_nils[3][3][2], their_nils[3][3][2][2];
    Pair own_need[10][14], their_need[10][14], spare[8][2][2], bags[BAG_STEPS][BAG_STEPS];
    Pair owed[5][5][5], finish[FINISHES], stakes[6][6], house[HOUSES], scoring[SCORINGS];
    Pair spades[7][4][4], spades_out[10][8], side[5][3][3][3];
    Row suit_length[2][2][6][10], top[2][ENDS], bottom[2][ENDS], voids[2][8][8], ducks[2][8][8];
    Row above[2][2][4][8], below[2][2][8][3], role[3][2][2][2][2], run[2][3][3][3];
    Row nil_effect[6][4][2];
} CardWeights;

typedef struct {
    Pair top[2][ENDS], suit_length[2][10][4], bottom[2][8][7], third[2][12], long_spades[6][6];
    Pair kind[KINDS][2][2], house[HOUSES], scoring[SCORINGS], bags[BAG_STEPS][BAG_STEPS];
    Pair partner[2][11], left[11], right[11], total[MAX_SEATS][18];
    Pair own_to_go[14], their_to_go[14], lead[17], size[MAX_TRICKS + 4];
    Row bid[3][MAX_TRICKS + 1], contract[2][MAX_TRICKS + 1], spare[4][14], finish[2][FINISHES];
    Row look, go_blind[4], discard;
    Row above[3][2][16], below[3][2][16], place[3][2][5][5], suit_out[3][2][14];
} BidWeights;

enum { SCORE_FACTS = 24 };

typedef struct {
    CardWeights card;
    BidWeights bid;
    Row score[SCORE_FACTS], score_worth;
} Weights;

enum { ROWS = sizeof(Weights) / sizeof(Row) };

extern Weights weights;

/* The file has a signed byte for each weight, in order. False if it is missing or another size. */
bool load_weights(const char *path);

#endif
