"""Another bot, with one bad habit planted in it: `planted.py PLANT COMMAND...`.

Each plant is a function from the turn to a move. It returns None to keep the sound bot's move.
"""

import json
import subprocess
import sys


def rank(card):
    return "23456789TJQKA".index(card[0])


def worth(card):
    return card[1] == "S", rank(card)


class Turn:
    def __init__(self, request, move):
        self.request, self.move, self.seat = request, move, request["seat"]
        self.partner = (self.seat + 2) % 4
        self.is_bid, self.is_card = request["type"] == "bid", request["type"] == "play"
        self.dice = request["seed"]
        if not self.is_card:
            return
        self.legal, self.table = sorted(request["legal"], key=worth), request["trick"]["cards"]
        best = self.winner = None
        for seat, card in enumerate(self.table, request["trick"]["leader"]):
            if best is None or self._beats(card, best):
                best, self.winner = card, seat % 4
        self.winners = [card for card in self.legal if best and self._beats(card, best)]
        self.losers = [card for card in self.legal if best and card not in self.winners]

    @staticmethod
    def _beats(card, best):
        return rank(card) > rank(best) if card[1] == best[1] else card[1] == "S"

    def on_nil(self, seat):
        return (
            self.is_card and self.request["bids"][seat % 4] == self.request["taken"][seat % 4] == 0
        )

    def needs(self, seat):
        bids, taken = self.request["bids"], self.request["taken"]
        return sum(bids[n] - taken[n] for n in (seat % 2, seat % 2 + 2) if bids[n])

    @property
    def is_plain(self):
        """A card, with no nil on its own side."""
        return self.is_card and not (self.on_nil(self.seat) or self.on_nil(self.partner))

    @property
    def faces_a_nil(self):
        return self.is_plain and (self.on_nil(self.seat + 1) or self.on_nil(self.seat + 3))

    def any_card(self):
        return self.legal[self.dice % len(self.legal)]

    def duck(self):
        return self.losers[-1] if self.losers else self.legal[0]


def bids_one_more(turn):
    if turn.is_bid and turn.move:
        return min(turn.move + 1, 13)


def counts_every_queen_and_jack(turn):
    if turn.is_bid and turn.move:
        return min(turn.move + sum(card[0] in "QJ" for card in turn.request["hand"]) // 2, 13)


def bids_one_less(turn):
    if turn.is_bid and turn.move > 1:
        return turn.move - 1


def bids_three_at_most(turn):
    if turn.is_bid:
        return min(turn.move, 3)


def bids_nil_for_two(turn):
    if turn.is_bid and turn.move <= 2:
        return 0


def bids_nil_with_no_ace(turn):
    if turn.is_bid and not any(card[0] == "A" for card in turn.request["hand"]):
        return 0


def never_bids_nil(turn):
    if turn.is_bid:
        return turn.move or 1


def bids_nil_only_without_honours(turn):
    if turn.is_bid and any(card[0] in "AKQ" for card in turn.request["hand"]):
        return turn.move or 1


def plays_any_card_on_nil(turn):
    if turn.on_nil(turn.seat):
        return turn.any_card()


def plays_lowest_on_nil(turn):
    if turn.on_nil(turn.seat):
        return turn.legal[0]


def never_covers(turn):
    if turn.on_nil(turn.partner) and not turn.on_nil(turn.seat):
        return turn.legal[0]


def leads_low_to_a_nil(turn):
    if turn.on_nil(turn.partner) and not turn.on_nil(turn.seat) and not turn.table:
        return min(turn.legal, key=rank)


def plays_high_against_a_nil(turn):
    if turn.faces_a_nil:
        return turn.legal[-1]


def wins_tricks_against_a_nil(turn):
    if turn.faces_a_nil:
        return (
            turn.winners[0] if turn.winners else None if turn.table else max(turn.legal, key=rank)
        )


def plays_high_once_made(turn):
    if turn.is_plain and turn.needs(turn.seat) <= 0:
        return turn.winners[-1] if turn.winners else turn.legal[0 if turn.table else -1]


def keeps_high_cards_once_made(turn):
    if turn.is_plain and turn.needs(turn.seat) <= 0 and turn.table:
        return turn.winners[0] if turn.winners else turn.legal[0]


def never_trumps(turn):
    if (
        turn.is_plain
        and turn.table
        and turn.needs(turn.seat) > 0
        and turn.move[1] != turn.table[0][1]
    ):
        return turn.legal[0] if turn.move[1] == "S" else None


def ducks_half_the_time(turn):
    if turn.is_plain and turn.losers and turn.needs(turn.seat) > 0 and turn.dice % 2:
        return turn.losers[0] if turn.move in turn.winners else None


def always_beats_its_partner(turn):
    if turn.is_plain and turn.winner == turn.partner and turn.winners:
        return turn.winners[0]


def plays_highest_after_its_partner(turn):
    if turn.is_plain and turn.winner == turn.partner and turn.winners:
        return turn.winners[-1]


def loses_with_its_highest(turn):
    if turn.is_plain and turn.move in turn.losers and turn.needs(turn.seat) > 0:
        return max(turn.losers, key=rank)


def follows_with_its_highest(turn):
    if turn.is_plain and turn.table and turn.winner != turn.partner:
        return turn.winners[-1] if turn.move in turn.winners else max(turn.losers, key=rank)


def ducks_once_made(turn):
    if turn.is_plain and turn.needs(turn.seat) <= 0:
        return turn.duck()


def ducks_when_a_set_is_near(turn):
    if turn.is_plain and turn.needs(turn.seat) <= 1 <= turn.needs(turn.seat + 1):
        return turn.duck() if turn.needs(turn.seat) <= 0 or len(turn.request["hand"]) > 5 else None


pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
with subprocess.Popen(sys.argv[2:], **pipes) as sound:
    for line in sys.stdin:
        sound.stdin.write(line)
        if "legal" in (message := json.loads(line)):
            move = json.loads(sound.stdout.readline())["move"]
            planted = globals()[sys.argv[1]](Turn(message, move)) if "seat" in message else None
            reply = {"id": message["id"], "move": move if planted is None else planted}
            print(json.dumps(reply), flush=True)
