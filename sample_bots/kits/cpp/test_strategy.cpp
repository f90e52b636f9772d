// Tests of your strategy. README.md has the command that runs them.
#include <cassert>
#include <iostream>

#include "spades.hpp"

using namespace spades;

static void bids_its_aces() {
    const auto request = bid_request("2C 5C 9C AC 3D 7D AD 4H 6H 8H 2S 3S 4S");
    assert(bid(request) == 2);
}

static void wins_as_cheaply_as_it_can() {
    const auto request = play_request("2H JH KH AS", "9H");
    assert(play(request).text() == "JH");
}

int main() {
    bids_its_aces();
    wins_as_cheaply_as_it_can();
    std::cout << "ok\n";
}
