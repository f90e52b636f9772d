/* The bot's only source of chance: SplitMix64, started from a request's seed. */
#ifndef DICE_H
#define DICE_H

#include "cards.h"

typedef struct {
    uint64_t state;
} Dice;

static inline uint32_t roll_bits(Dice *dice) {
    uint64_t z = dice->state += UINT64_C(0x9E3779B97F4A7C15);
    z = (z ^ z >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    z = (z ^ z >> 27) * UINT64_C(0x94D049BB133111EB);
    return (uint32_t)(z >> 32);
}

/* From 0 to sides - 1. */
static inline int roll(Dice *dice, int sides) {
    return (int)((uint64_t)roll_bits(dice) * (uint64_t)sides >> 32);
}

/* From 0 up to, but never, 1. */
static inline float roll_fraction(Dice *dice) { return (float)(roll_bits(dice) >> 8) / (1 << 24); }

static inline void shuffle(Dice *dice, Card *cards, int count) {
    for (int i = 1; i < count; i++) {
        int j = roll(dice, i + 1);
        Card card = cards[i];
        cards[i] = cards[j];
        cards[j] = card;
    }
}

#endif
