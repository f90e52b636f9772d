/* The last tricks of a deal, played perfectly by two teams that can see all the cards. */
#ifndef ENDING_H
#define ENDING_H

#include "prospect.h"

/* Finishes the hand by the best line for both teams. Returns the work that it took. */
long solve_ending(Hand *hand, Valuer *valuer);

#endif
