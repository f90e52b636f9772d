/* What the two policies are made of. Each is a network with one hidden layer: a fact about the
 * position picks a row of weights, the rows are summed, and negative sums count as zero. */
#ifndef NETWORK_H
#define NETWORK_H

#include "hand.h"

enum { WIDTH = 64 };

/* Four lanes suit every processor. Training is built for the one that it runs on. */
#ifdef __AVX512F__
enum { LANES = 16 };
#else
enum { LANES = 4 };
#endif
enum { VECTORS = WIDTH / LANES };

typedef float Vector __attribute__((vector_size(4 * LANES), may_alias));
typedef int32_t Mask __attribute__((vector_size(4 * LANES)));

typedef struct {
    Vector part[VECTORS];
} Row;

/* An index has as many values as the fact in its place; the policies say which facts. */
typedef struct {
    Row trick[4][4][3], own_nils[3][3][2], their_nils[3][3][2];
    Row own_need[9], their_need[9], own_slack[8], their_slack[8], tricks_left[TRICKS + 1];
    Row bags[4][4], partner_owes[6], left_owes[6], right_owes[6];
    Row spades[6][3], spades_out[10], spade_voids[8], side_masters[5], threat[5][4];
    Row suit_length[2][3][6], suit_out[2][10], suit_voids[2][8], top[2][16], bottom[2][16];
    Row above[2][2][8], below[2][8], role[2][2][2][2], run[3][3][3], effect[4][2][2][2];
    Row nil_effect[6][4][2];
    Row by_nils[6][4], by_needs[2][2][2][2]; /* output weights */
} CardWeights;

typedef struct {
    Row side_top[8][8], side_jack[2], side_low[3][RANKS + 1], spade_top[16], spade_length[9];
    Row spade_rank[RANKS];
    Row partner[2][9], left[9], right[9], total[SEATS][13];
    Row own_to_go[14], their_to_go[14], lead[17], double_nil[2][3], own_bags[4], their_bags[4];
    Row nil, tricks; /* output weights */
} BidWeights;

typedef struct {
    CardWeights card;
    BidWeights bid;
} Weights;

enum { WEIGHT_COUNT = sizeof(Weights) / sizeof(float) };
enum { WEIGHT_SCALE = 128 }; /* weights.inc holds each weight times this, rounded */

extern Weights weights;
void load_weights(void);

#define EACH_VECTOR(i) _Pragma("GCC unroll 16") for (int i = 0; i < VECTORS; i++)

static inline void add_rows(Row *sum, const Row *start, const Row *const *rows, int count) {
    Row total = *start;
    for (int row = 0; row < count; row++) {
        EACH_VECTOR(i) total.part[i] += rows[row]->part[i];
    }
    *sum = total;
}

static inline Vector where_positive(Vector sum, Vector value) {
    return (Vector)((Mask)value & (sum > (Vector){0}));
}

static inline float output(const Row *sum, const Row *output_weights) {
    Vector lanes = {0};
    EACH_VECTOR(i) lanes += where_positive(sum->part[i], sum->part[i]) * output_weights->part[i];
    float total = 0;
    for (int lane = 0; lane < LANES; lane++) total += lanes[lane];
    return total;
}

/* 0 where bags cost nothing, and up to 3 as the team nears the penalty. */
static inline int bag_pressure(const Game *game, int team) {
    if (!bags_cost(&game->rules)) return 0;
    int room = game->rules.bag_limit - game->bags[team];
    return 1 + (room <= 5) + (room <= 2);
}

#endif
