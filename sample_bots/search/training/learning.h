/* Changes the weights, so that what they say comes nearer to what was seen. */
#ifndef LEARNING_H
#define LEARNING_H

#include <stdio.h>

#include "../chance.h"
#include "../dice.h"
#include "../network.h"

void random_weights(Dice *dice);

/* Each error is how much higher that output should have been. */
void learn_moves(const Trace *trace, const float *errors, int count);
void learn_standing(const Standing *standing, float error);

/* Acts on all that was learnt since the last time. */
void update_weights(float rate);

void write_weights(FILE *file);

#endif
