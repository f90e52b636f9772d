/* A hand at a table of any size, and rules of thumb to play it out by. */
#ifndef TABLE_H
#define TABLE_H

#include "cards.h"
#include "game.h"

typedef struct {
    const Game *game;
    Tally tally;
    Cards held[MAX_SEATS], twice[MAX_SEATS]; /* with two decks, a seat may hold a card twice */
    int turn, tricks_left;
    bool spades_broken;
    int place; /* cards on the table; the next three apply once there is one */
    int led, winner;
    Card best;
} Table;

void give_card(Table *table, int seat, Card card);
Cards table_playable(const Table *table);
void table_play(Table *table, Card card);

/* Plays the remaining cards by rules of thumb. */
void table_finish(Table *table);

#endif
