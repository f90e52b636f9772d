/* Chooses a card at a glance, from what the seat to move can see. */
#ifndef CARD_POLICY_H
#define CARD_POLICY_H

#include "network.h"

enum { TABLE_FACTS = 17, SUIT_FACTS = 5, CARD_FACTS = 6, OUTPUT_FACTS = 2 };

/* Cards with no live card between them play alike, so they make one option. */
typedef struct {
    Card card; /* the lowest of the run */
    Cards run;
    float score; /* the log of its odds */
    const Row *facts[CARD_FACTS];
    Row sum;
} CardOption;

/* The facts and sums are kept for training. With one option, only its cards are filled in. */
typedef struct {
    int count;
    CardOption options[TRICKS];
    const Row *table_facts[TABLE_FACTS], *suit_facts[SUITS][SUIT_FACTS];
    const Row *output_facts[OUTPUT_FACTS];
    Row output_weights;
} CardOpinion;

void weigh_cards(const Hand *hand, CardOpinion *opinion);

/* The chance of each option. A sharpness below 1 makes for a less predictable player. */
void card_chances(const CardOpinion *opinion, float sharpness, float *chances);

Card favourite_card(const Hand *hand);

#endif
