/* Tests of your strategy. README.md has the command that runs them. */
#include <assert.h>
#include <stdio.h>

#include "spades.h"

static void bids_its_aces(void) {
    Request request = bid_request("2C 5C 9C AC 3D 7D AD 4H 6H 8H 2S 3S 4S");
    assert(bid(&request) == 2);
}

static void wins_as_cheaply_as_it_can(void) {
    Request request = play_request("2H JH KH AS", "9H");
    Card card = play(&request);
    assert(card.rank == JACK && card.suit == 'H');
}

int main(void) {
    bids_its_aces();
    wins_as_cheaply_as_it_can();
    puts("ok");
    return 0;
}
