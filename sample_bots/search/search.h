/* The one method, for every decision at every table: imagine a deal, play each move out on it,
 * and see how the game then stands. */
#ifndef SEARCH_H
#define SEARCH_H

#include "position.h"
#include "race.h"

/* Returns the move. `work` is the most to spend, in decisions weighed. */
int search(Position *position, const Request *request, long work, bool judging, Race *race);

#endif
