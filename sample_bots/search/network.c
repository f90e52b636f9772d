#include "network.h"

Weights weights;

static const int16_t TRAINED[] = {
#include "weights.inc"
};

_Static_assert(sizeof TRAINED / sizeof *TRAINED == WEIGHT_COUNT, "train the new shape first");

void load_weights(void) {
    float *into = (float *)&weights;
    for (int i = 0; i < WEIGHT_COUNT; i++) into[i] = (float)TRAINED[i] / WEIGHT_SCALE;
}
