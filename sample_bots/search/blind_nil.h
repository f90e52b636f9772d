/* Whether to bid nil unseen. There are no cards to search, so it goes by the score alone. */
#ifndef BLIND_NIL_H
#define BLIND_NIL_H

#include "request.h"

bool should_go_blind(const Request *request);

#endif
