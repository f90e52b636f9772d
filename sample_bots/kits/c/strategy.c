/* Your bot. spades.h lists what a request holds. printf goes to your bot's log. */
#include <stdio.h>

#include "spades.h"

/* Any spade is worth more than any other card. */
static int worth(Card card) {
    return card.rank + (card.suit == 'S' ? 13 : 0);
}

/* How many tricks will you take? 0 is nil. */
int bid(const Request *request) {
    int aces = 0;
    for (int i = 0; i < request->hand.count; i++)
        if (request->hand.at[i].rank == ACE) aces++;
    note("aces: %d", aces);
    return nearest_bid(request, aces > 1 ? aces : 1);
}

/* Which card of request->legal will you play, or pass to your partner? */
Card play(const Request *request) {
    Card choice = request->legal.at[0];
    if (request->passing && request->bids[request->seat] == NIL) {
        for (int i = 1; i < request->legal.count; i++)
            if (worth(request->legal.at[i]) >= worth(choice)) choice = request->legal.at[i];
        return choice;
    }
    for (int i = 1; i < request->legal.count; i++) {
        Card card = request->legal.at[i];
        bool wins = would_win(&request->trick, card);
        bool choice_wins = would_win(&request->trick, choice);
        if (wins == choice_wins ? worth(card) < worth(choice) : wins) choice = card;
    }
    return choice;
}

/* Bid nil without seeing your hand? Asked only where the rules allow it. */
bool blind(const Request *request) {
    (void)request;
    return false;
}

/* Keep request->card, or take the next one unseen? Asked only in the two-player game. */
bool draw(const Request *request) {
    return worth(request->card) >= KING;
}
