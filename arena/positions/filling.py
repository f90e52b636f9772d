"""Filling in what a position leaves out, and saying why one is impossible."""

from collections import Counter
from contextlib import suppress
from random import Random
from typing import NamedTuple, NoReturn

from arena.errors import InputError
from arena.positions.earlier_tricks import Gap, Trick, invent
from arena.positions.position import Position
from arena.spades.bidding import legal_bids, passes
from arena.spades.decisions import BID, BLIND, DRAW, PASS, PLAY, Request
from arena.spades.deck import CARDS, SPADES, SUIT_NAMES, SUIT_NUMBERS, SUITS
from arena.spades.errors import NoDealFits
from arena.spades.sampling import Sampler
from arena.spades.state import State
from arena.spades.view import played_in, voids_in, voids_shown
from arena.text import count, listing

_TRIES = 1500
# After this many tries, a seat on nil may win a trick, since the cards may allow nothing else.
_TRIES_FOR_THE_NILS = 1000


class Filled(NamedTuple):
    """A whole request, without its `id` and its clock, and what was assumed to make it."""

    request: Request
    assumed: list[str]


class _Impossible(InputError):
    """An impossible position. Unlike the engine's errors, it says where the position is."""


def filled(position: Position) -> Filled:
    return _Filler(position).fill()


class _Filler:
    def __init__(self, position: Position) -> None:
        self._given, self._rules, self._layout = position, position.rules, position.rules.layout
        self._dice = Random(position.seed)
        self._assumed: list[str] = []
        teams = self._layout.teams
        self._request: Request = {
            "seat": position.seat,
            "hand_number": position.hand_number,
            "blind": position.blind,
            "scores": position.scores or [0] * teams,
            "bags": position.bags or [0] * teams,
        }

    def _refuse(self, problem: str) -> NoReturn:
        raise _Impossible(f"{self._given.where}: {problem}")

    def fill(self) -> Filled:
        given, cards_each = self._given, self._layout.cards_each
        self._unseen = self._rest_of_deck()
        self._refuse_odd_scores()
        is_playing = given.trick or given.tricks or given.bids[given.seat] is not None
        if self._is_passing():
            request = self._pass()
        elif len(given.hand) > cards_each:
            self._refuse(f"`hand` has {len(given.hand)} cards, but each player gets {cards_each}.")
        elif given.card:
            request = self._draw()
        elif not given.hand:
            request = self._blind()
        else:
            request = self._play() if is_playing or len(given.hand) < cards_each else self._bid()
        if given.scores is None:
            self._assumed.append("Nobody has scored yet.")
        if given.dealer is None:
            self._assumed.append(f"Seat {request['dealer']} dealt.")
        return Filled(request | {"seed": given.seed}, self._assumed)

    def _rest_of_deck(self) -> list[str]:
        given = self._given
        places = {"hand": given.hand, "trick": given.trick, "card": given.card}
        places |= {"tricks": [card for trick in given.tricks for card in trick]}
        places |= {"discards": given.discards}
        deck = Counter(CARDS[code] for code in self._layout.deck)
        seen = Counter(card for cards in places.values() for card in cards)
        for card in seen - deck:
            if not deck[card]:
                self._refuse(f"there is no {card} in the deck of this game.")
            where = listing(f"`{key}`" for key, cards in places.items() if card in cards)
            self._refuse(
                f"{card} comes {seen[card]} times, in {where}, but the deck has {deck[card]}."
            )
        if (given.card or given.discards) and not self._layout.drawn:
            self._refuse("`card` and `discards` are for the draw, which only two players have.")
        return list((deck - seen).elements())

    def _refuse_odd_scores(self) -> None:
        rules, scores = self._rules, self._request["scores"]
        if rules.bag_limit and max(self._request["bags"]) >= rules.bag_limit:
            self._refuse(f"`bags` go back to 0 at {rules.bag_limit}, so a team has fewer.")
        is_blind_choice = not (self._given.hand or self._given.card) and rules.blind_nil
        offered = list(self._given.blind)
        if is_blind_choice:
            offered.append(self._given.seat)
        for seat in offered:
            if rules.blind_nil is None:
                self._refuse("these rules have no blind nil.")
            if max(scores) - scores[seat % len(scores)] < rules.blind_nil_behind:
                self._refuse(
                    f"seat {seat} is offered a blind nil only when its team is "
                    f"{rules.blind_nil_behind} behind. Give a `score`."
                )

    def _checked(self, request: Request, discards: int = 0) -> Request:
        """Return the whole request, as the engine checks and completes it.

        With two players, `discards` is how many cards the seat has discarded by now.
        """
        given, request = self._given, self._request | request
        if request["type"] != BLIND.tag:
            request["hand"] = sorted(given.hand, key=self._layout.order.__getitem__)
        if self._layout.drawn and "hand" in request:
            if (lacking := discards - len(given.discards)) < 0:
                self._refuse(f"by now it has made {count(discards, 'discard')}, and no more.")
            tricks = [*request.get("tricks", ()), *filter(None, [request.get("trick")])]
            gone = {card for trick in tricks for card in trick["cards"]}
            spare = [card for card in self._unseen if card not in gone]
            self._dice.shuffle(spare)
            # Discard the suits that the opponent lacks first, or too few cards may be left for it.
            lacked = voids_in(tricks, 2, not self._rules.break_spades)[1 - given.seat]
            spare.sort(key=lambda card: SUIT_NUMBERS[card] not in lacked)
            request["discards"] = [*given.discards, *spare[:lacking]]
        if request["type"] == PLAY.tag:
            request |= self._passing(request)
        whole = Sampler(State, request, self._rules).example.request()
        if made_up := whole.get("discards", [])[len(given.discards) :]:
            self._assumed.append(f"In the draw it discarded {' '.join(made_up)}.")
        if (made_up := whole.get("passed")) and not given.passed:
            self._assumed.append(f"It passed {' '.join(made_up)}, and got the same back.")
        return whole

    def _checked_or_refused(self, request: Request, discards: int = 0) -> Request:
        try:
            return self._checked(request, discards)
        except _Impossible:
            raise
        except NoDealFits:
            if self._rules.bidding in ("mirror", "whiz"):
                self._refuse("no deal has the spades that these `bids` count, and the suits shown.")
            self._refuse("the cards that are left can't fill hands that lack the suits shown.")
        except InputError as error:
            self._refuse(error.cause[0].lower() + error.cause[1:])

    def _draw(self) -> Request:
        given = self._given
        if len(given.card) > 1 or len(given.hand) == self._layout.cards_each:
            self._refuse("a draw offers one `card`, to a `hand` that is not yet full.")
        dealer = 1 - given.seat if given.dealer is None else given.dealer
        request = {"type": DRAW.tag, "dealer": dealer, "card": given.card[0]}
        return self._checked_or_refused(request, len(given.hand))

    def _blind(self) -> Request:
        if self._rules.blind_nil is None:
            self._refuse('give a `hand`, such as "A♠ K♠ 10h 4d".')
        given, request = self._given, {"type": BLIND.tag}
        if not self._layout.drawn:
            return self._checked_or_refused(request | self._bidding())
        if any(bid is not None for seat, bid in enumerate(given.bids) if seat not in given.blind):
            self._refuse("two players choose blind nil before the draw, so nobody has bid yet.")
        first = given.blind[0] if given.blind else given.seat
        dealer = 1 - first if given.dealer is None else given.dealer
        return self._checked_or_refused(request | {"dealer": dealer, "bids": given.bids})

    def _bid(self) -> Request:
        request = {"type": BID.tag} | self._bidding()
        return self._checked_or_refused(request, self._layout.cards_each)

    def _bidding(self) -> Request:
        given, players = self._given, self._layout.players
        before = [(given.seat - back) % players for back in range(1, players)]
        if given.dealer is None:
            while before and given.bids[before[-1]] is None:
                before.pop()
        else:
            before = before[: (given.seat - given.dealer - 1) % players]
        for seat, bid in enumerate(given.bids):
            if bid is not None and seat not in before and seat not in given.blind:
                self._refuse(
                    f"seat {seat} can't have bid yet: the bids go round from the dealer's left."
                )
        return {"dealer": (given.seat - len(before) - 1) % players, "bids": self._bids(before)}

    def _bids(self, seats: list[int]) -> list[int | None]:
        """Return every seat's bid, making up those of `seats` that were not given.

        A made-up bid is the nearest to an even share of the tricks that the rules allow.
        """
        bids, made = list(self._given.bids), dict[int, list[int]]()
        usual = self._layout.cards_each // self._layout.players
        for seat in sorted(seat for seat in seats if bids[seat] is None):
            legal = legal_bids(self._rules, bids, seat, self._likely_spades(seat, bids))
            bids[seat] = bid = min([*filter(None, legal)] or legal, key=lambda n: abs(n - usual))
            made.setdefault(bid, []).append(seat)
        for bid, who in made.items():
            noun = "Seats" if len(who) > 1 else "Seat"
            self._assumed.append(f"{noun} {listing(who)} bid {bid or 'nil'}.")
        return bids

    def _likely_spades(self, seat: int, bids: list[int | None]) -> int:
        """Guess how many spades a seat was dealt, for the house rules whose bids count spades.

        The guess is an even share of the spades that no bid has counted.
        """
        given, layout = self._given, self._layout
        own = sum(card[1] == "S" for card in given.hand)
        if seat == given.seat and len(given.hand) == layout.cards_each:
            return own
        counts = [
            own if bidder == given.seat != seat and bid is None else bid
            for bidder, bid in enumerate(bids)
        ]
        left = sum(CARDS[code][1] == "S" for code in layout.deck) - sum(filter(None, counts))
        at_least = own if seat == given.seat else 0
        discard_piles = 2 if layout.drawn else 0
        return max(at_least, left // (counts.count(None) + discard_piles))

    def _passers(self, request: Request) -> dict[int, int]:
        leader = (request["dealer"] + 1) % self._layout.players
        return dict(passes(self._rules, leader, request["bids"], self._given.blind))

    def _is_passing(self) -> bool:
        """Return whether the seat is to pass a card.

        It is if its team has a nil, no card has been played, and it still has cards to pass.
        """
        given = self._given
        if given.trick or given.tricks or given.bids[given.seat] is None:
            return False
        bids = [1 if bid is None else bid for bid in given.bids]
        size = self._passers({"dealer": given.dealer or 0, "bids": bids}).get(given.seat, 0)
        held = self._layout.cards_each - len(given.passed) + len(given.received)
        return len(given.passed) < size and len(given.hand) == held

    def _pass(self) -> Request:
        given, players = self._given, self._layout.players
        is_second = bool(given.received) or given.bids[given.seat]
        first = self._layout.partner_of(given.seat) if is_second else given.seat
        dealer = (first - 1) % players if given.dealer is None else given.dealer
        request: Request = {"dealer": dealer, "bids": self._bids(list(range(players)))}
        if is_second and not given.received:
            self._refuse("its partner passes first, so give those cards in `received` and `hand`.")
        request |= {"passers": list(self._passers(request)), "type": PASS.tag}
        return self._checked_or_refused(
            request | {"passed": given.passed, "received": given.received}
        )

    def _passing(self, request: Request) -> Request:
        given, passers = self._given, self._passers(request)
        size = passers.get(given.seat, 0)
        sizes_fit = len(given.passed) == len(given.received) == size
        if (given.passed or given.received) and not sizes_fit:
            self._refuse(f"by these rules and bids, `passed` and `received` have {size} each.")
        if not passers:
            return {}
        order = [
            seat for seat in passers if seat in (given.seat, self._layout.partner_of(given.seat))
        ]
        played = played_in([*request["tricks"], request["trick"]], self._layout.players)
        gone = {card for cards in played for card in cards}
        spare = [card for card in self._unseen if card not in gone]
        # If the passes aren't given, the same cards go there and back. So they are among the
        # cards of whichever partner passed first.
        same: list[str] = []
        if order[:1] == [given.seat]:
            same = [*given.hand, *played[given.seat]]
        elif order:
            same = [*played[order[0]], *spare]
        cards = {"passed": given.passed or same[:size], "received": given.received or same[:size]}
        return {"passers": list(passers)} | cards

    def _play(self) -> Request:
        given, players, cards_each = self._given, self._layout.players, self._layout.cards_each
        if len(given.trick) >= players:
            self._refuse(
                f"`trick` has the cards before this seat's, so at most {players - 1}. A finished "
                "one goes in `tricks`."
            )
        if (missing := cards_each - len(given.hand) - len(given.tricks)) < 0:
            self._refuse(
                f"after {count(len(given.tricks), 'trick')} it holds at most "
                f"{cards_each - len(given.tricks)} cards, but `hand` has {len(given.hand)}. "
                "Leave out those that it has played."
            )
        # Whoever leads has won the trick before, so every leader follows from the last.
        tricks: list[Trick] = [
            {"leader": (given.seat - len(given.trick)) % players, "cards": given.trick}
        ]
        for cards in reversed(given.tricks):
            winner = tricks[0]["leader"]
            leader = (winner - self._layout.winning_turn(cards)) % players
            tricks.insert(0, {"leader": leader, "cards": cards, "winner": winner})
        self._refuse_revokes(tricks, missing)
        bids = self._bids(list(range(players)))
        owed = self._owed(tricks, missing, [bid or 0 for bid in bids])
        request: Request = {"type": PLAY.tag, "bids": bids}
        request |= {"tricks": tricks[:-1], "trick": tricks[-1]}
        if given.spades_broken is not None:
            request["spades_broken"] = given.spades_broken
        if missing:
            return self._with_earlier_tricks(request, tricks, missing, owed)
        dealer = (tricks[0]["leader"] - 1) % players
        if given.dealer not in (None, dealer):
            self._refuse(f"seat {tricks[0]['leader']} led first, so the dealer is seat {dealer}.")
        return self._checked_or_refused(request | {"dealer": dealer}, cards_each)

    def _refuse_revokes(self, tricks: list[Trick], missing: int) -> None:
        given, players = self._given, self._layout.players
        has_spade = any(SUIT_NUMBERS[card] == SPADES for trick in tricks for card in trick["cards"])
        if given.spades_broken not in (None, has_spade) and (has_spade or not missing):
            self._refuse(
                f"`spades_broken` is wrong: {'a' if has_spade else 'no'} spade was played."
            )
        shown: dict[tuple[int, int], str] = {}
        is_broken = bool(missing) or not self._rules.break_spades

        def check(seat: int, card: str, verb: str) -> None:
            suit = SUIT_NUMBERS[card]
            if why := shown.get((seat, suit)):
                name = SUIT_NAMES[SUITS[suit]]
                self._refuse(f"seat {seat} {verb} {card}, but it has no {name}: it {why}.")

        for trick in tricks:
            cards = trick["cards"]
            for turn, card in enumerate(cards):
                seat = (trick["leader"] + turn) % players
                check(seat, card, "plays")
                why = f"played {card} on the lead of {cards[0]}"
                why = why if turn else f"led {card} before spades were broken"
                shown |= {(seat, suit): why for suit in voids_shown(cards, turn, is_broken)}
                is_broken |= SUIT_NUMBERS[card] == SPADES
        for card in given.hand:
            check(given.seat, card, "holds")

    def _owed(self, tricks: list[Trick], missing: int, bids: list[int]) -> list[int]:
        """Return how many of the missing tricks each seat should win."""
        won, taken = Counter(trick["winner"] for trick in tricks[:-1]), self._given.taken
        owed = [wanted - won[seat] for seat, wanted in enumerate(taken or bids)]
        if not taken:
            return owed
        if sum(owed) != missing:
            self._refuse(
                f"`taken` adds up to {sum(taken)}, but a hand of {len(self._given.hand)} has "
                f"played {count(missing + len(tricks) - 1, 'trick')}."
            )
        if missing:
            won[tricks[0]["leader"]] += 1
        for seat, least in won.items():
            if taken[seat] < least:
                self._refuse(
                    f"`taken` gives seat {seat} {taken[seat]}, but it has won at least {least}: "
                    "whoever leads has won the trick before."
                )
        return owed

    def _with_earlier_tricks(
        self, request: Request, tricks: list[Trick], missing: int, owed: list[int]
    ) -> Request:
        given, players = self._given, self._layout.players
        later = [{SUIT_NUMBERS[card] for card in cards} for cards in played_in(tricks, players)]
        later[given.seat] |= {SUIT_NUMBERS[card] for card in given.hand}
        on_nil = {seat for seat, bid in enumerate(request["bids"]) if bid == 0}
        last_winner, is_exact = tricks[0]["leader"], bool(given.taken)
        gap = Gap(self._rules, missing, self._unseen, last_winner, later, owed, is_exact, on_nil)
        for attempt in range(_TRIES):
            if attempt == _TRIES_FOR_THE_NILS:
                gap.on_nil = set()
            dealer = (given.seat - 1 + attempt) % players if given.dealer is None else given.dealer
            licence = min(attempt / 200, 0.35 * self._dice.random())
            if earlier := invent(gap, (dealer + 1) % players, self._dice, licence):
                with suppress(InputError):
                    more = {"dealer": dealer, "tricks": [*earlier, *request["tricks"]]}
                    whole = self._checked(request | more, self._layout.cards_each)
                    made_up = "trick was" if missing == 1 else f"{missing} tricks were"
                    shown = " / ".join(" ".join(trick["cards"]) for trick in earlier)
                    self._assumed.append(f"The first {made_up} {shown}.")
                    return whole
        self._refuse(
            f"no way was found to play the first {count(missing, 'trick')} that leads to this. "
            "Check the suits and `taken`, or give more of `tricks`."
        )
