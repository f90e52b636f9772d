/* The search at tables of 2, 3, 6 and 8, for which there are no trained policies. Deals respect
 * voids but not bids, and are played out by rules of thumb. */
#ifndef OTHER_TABLES_H
#define OTHER_TABLES_H

#include "race.h"
#include "request.h"

void search_other_table(const Request *request, long work, Race *race);

/* In the two-player draw: whether a card is better than the next is likely to be. */
bool worth_keeping(Card card);

#endif
