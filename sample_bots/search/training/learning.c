#include "learning.h"

#include <math.h>

static const float WEIGHT_DECAY = 0.003f, EPSILON = 0.1f;
/* What a signed byte holds. */
static const float HEAVIEST = 127.0f / ONE;

/* A row as training holds it. The policy plays with these weights rounded. */
typedef struct {
    float weight[WIDTH], push[WIDTH], mean[WIDTH], square[WIDTH];
} Learner;

static Learner learners[ROWS];
static bool is_used[ROWS];

static void push_row(const Row *row, const float *restrict change) {
    long index = row - (const Row *)&weights;
    is_used[index] = true;
    for (int i = 0; i < WIDTH; i++) learners[index].push[i] += change[i];
}

void random_weights(Dice *dice) {
    for (int row = 0; row < ROWS; row++)
        for (int i = 0; i < WIDTH; i++)
            learners[row].weight[i] = 0.06f * (roll_fraction(dice) - 0.5f);
    update_weights(0);
}

void learn_moves(const Trace *trace, const float *errors, int count) {
    float sum_change[WIDTH] = {0}, worth_change[WIDTH] = {0};
    for (int option = 0; option < count; option++) {
        const struct MoveTrace *move = &trace->moves[option];
        float error = errors[option] / ONE, change[WIDTH];
        if (error == 0) continue;
        for (int i = 0; i < WIDTH; i++) {
            float push = move->sum.unit[i] > 0 ? error : 0;
            sum_change[i] += change[i] = push * trace->worth.unit[i];
            worth_change[i] += push * move->sum.unit[i];
        }
        for (int fact = 0; fact < move->fact_count; fact++) push_row(move->facts[fact], change);
    }
    for (int fact = 0; fact < trace->fact_count; fact++) {
        push_row(&trace->facts[fact]->sum, sum_change);
        push_row(&trace->facts[fact]->worth, worth_change);
    }
}

void learn_standing(const Standing *standing, float error) {
    float change[WIDTH];
    for (int fact = 0; fact < SCORE_FACTS; fact++) {
        float push = error * standing->facts[fact] / ONE;
        for (int i = 0; i < WIDTH; i++)
            change[i] = standing->sum[i] > 0 ? push * weights.score_worth.unit[i] : 0;
        push_row(&weights.score[fact], change);
    }
    for (int i = 0; i < WIDTH; i++) change[i] = error * fmaxf(standing->sum[i], 0);
    push_row(&weights.score_worth, change);
}

/* One step of Adam. */
void update_weights(float rate) {
    for (int row = 0; row < ROWS; row++) {
        Learner *restrict learner = &learners[row];
        if (rate && !is_used[row]) continue;
        for (int i = 0; i < WIDTH; i++) {
            float push = learner->push[i], weight = learner->weight[i];
            float mean = learner->mean[i] += 0.1f * (push - learner->mean[i]);
            float square = learner->square[i] += 0.002f * (push * push - learner->square[i]);
            weight += rate * (mean / (sqrtf(square) + EPSILON) - WEIGHT_DECAY * weight);
            learner->weight[i] = weight = fminf(fmaxf(weight, -HEAVIEST), HEAVIEST);
            learner->push[i] = 0;
            ((Row *)&weights)[row].unit[i] = (int16_t)(int)rintf(weight * ONE);
        }
    }
}

void write_weights(FILE *file) {
    for (int row = 0; row < ROWS; row++)
        for (int i = 0; i < WIDTH; i++)
            fputc(is_used[row] ? ((Row *)&weights)[row].unit[i] : 0, file);
}
