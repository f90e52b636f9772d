"""Tests of your strategy. README.md has the command that runs them."""

import unittest

from spades import bid_request, play_request
from strategy import bid, play


class StrategyTest(unittest.TestCase):
    def test_bids_its_aces(self) -> None:
        request = bid_request("2C 5C 9C AC 3D 7D AD 4H 6H 8H 2S 3S 4S")
        self.assertEqual(bid(request), 2)

    def test_wins_as_cheaply_as_it_can(self) -> None:
        request = play_request("2H JH KH AS", trick="9H")
        self.assertEqual(play(request), "JH")
