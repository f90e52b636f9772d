/* How facts become the value of a move. The rows of the position's facts, the suit's and the
 * move's own are summed, negative sums count as zero, and each unit then has its worth. */
#ifndef NETWORK_H
#define NETWORK_H

#include "policy.h"
#include "weights.h"

enum { MAX_POSITION_FACTS = 32, MAX_MOVE_FACTS = 12 };

/* How an opinion was reached, for training. */
typedef struct {
    const Pair *facts[MAX_POSITION_FACTS];
    int fact_count;
    Row worth;
    struct MoveTrace {
        const Row *facts[MAX_MOVE_FACTS];
        int fact_count;
        Row sum;
    } suit, moves[MAX_OPTIONS];
} Trace;

/* An opinion in the making. `trace` is null but in training. */
typedef struct {
    Pair position;
    Row suit, move;
    int count, favourite, best;
    float scale; /* points for a unit of output */
    Opinion *opinion;
    Trace *trace;
} Network;

/* Only a training build has it. */
void weigh_and_trace(const Hand *hand, Opinion *opinion, Trace *trace);

/* More hangs on a bid than on a card. */
INLINE float points_scale(bool is_play) { return is_play ? 4 : 16; }

INLINE void add_row(Row *sum, const Row *start, const Row *row) {
#pragma GCC unroll 8
    for (int i = 0; i < WIDTH / LANES; i++) sum->part[i] = start->part[i] + row->part[i];
}

INLINE void position_fact(Network *net, const Pair *fact) {
    add_row(&net->position.sum, &net->position.sum, &fact->sum);
    add_row(&net->position.worth, &net->position.worth, &fact->worth);
    if (net->trace) net->trace->facts[net->trace->fact_count++] = fact;
}

/* Of the moves that follow, until the next suit. */
INLINE void begin_suit(Network *net) {
    add_row(&net->suit, &net->position.sum, &(Row){0});
    if (net->trace) net->trace->suit.fact_count = 0;
}

INLINE void suit_fact(Network *net, const Row *fact) {
    add_row(&net->suit, &net->suit, fact);
    if (net->trace) net->trace->suit.facts[net->trace->suit.fact_count++] = fact;
}

INLINE void begin_move(Network *net) {
    add_row(&net->move, &net->suit, &(Row){0});
    if (net->trace) net->trace->moves[net->count] = net->trace->suit;
}

INLINE void move_fact(Network *net, const Row *fact) {
    add_row(&net->move, &net->move, fact);
    if (!net->trace) return;
    struct MoveTrace *move = &net->trace->moves[net->count];
    move->facts[move->fact_count++] = fact;
}

INLINE int output(const Row *sum, const Row *worth) {
    int total = 0;
    for (int i = 0; i < WIDTH; i++) {
        int16_t unit = sum->unit[i] > 0 ? sum->unit[i] : 0;
        total += unit * worth->unit[i];
    }
    return total;
}

INLINE void end_move(Network *net, int move, Ranks alike) {
    int value = output(&net->move, &net->position.worth);
    net->favourite = value > net->best ? net->count : net->favourite;
    net->best = max(net->best, value);
    if (net->trace) net->trace->moves[net->count].sum = net->move;
    net->opinion->options[net->count++] =
        (Option){move, alike, (float)value * (net->scale / (ONE * ONE))};
}

#endif
