/* Answers one request: the move, and what a replay or a review wants to know of it. */
#ifndef ANSWER_H
#define ANSWER_H

#include "request.h"

/* Prints the move and any further fields of the reply. `work` is the most to spend. */
void print_answer(Json message, const Table *table, const Review *review, long work);

#endif
