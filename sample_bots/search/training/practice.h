/* The games that the policy practises on. */
#ifndef PRACTICE_H
#define PRACTICE_H

#include "../dice.h"
#include "../hand.h"

/* Mostly `standard` and `classic`, and otherwise any rules that the referee allows. */
Rules practice_rules(Dice *dice, int players);

void deal_hand(Dice *dice, Hand *hand, const Game *game);

#endif
