/* The search for a bid or a card at a table of four. */
#ifndef FOUR_PLAYERS_H
#define FOUR_PLAYERS_H

#include "race.h"
#include "request.h"

void search_four_players(const Request *request, long work, Race *race);

#endif
