"""Random deals of the cards that a seat can't see. All that fit its request are equally likely.

Whoever has shown a void can't hold that suit. Dealing and trying again could take for ever in a
tight position, so the deals are counted instead. One draw then says how many cards of each suit
each holder gets, and a shuffle says which.
"""

from bisect import bisect
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, compress
from math import comb, prod
from typing import Any, Generic

from arena.spades.decisions import KINDS, PASS, Request
from arena.spades.deck import CARDS, SPADES, SUIT_NUMBERS
from arena.spades.errors import InputError, NoDealFits, WrongValue
from arena.spades.kit import plain_request
from arena.spades.positions import (
    AnyHand,
    codes_of,
    new_hand,
    rest_of_deck,
    shuffled,
    stock_for,
    whole,
)
from arena.spades.rules import Rules
from arena.spades.view import detached, played_in, voids_in

Counts = tuple[int, ...]


class Split:
    """The ways to share some cards among holders, each with a size and the suits that it lacks.

    Holders with the same voids are one `group`, and suits that the same groups lack are one
    `pile`. So most positions have one or two of each.
    """

    def __init__(self, cards: Sequence[int], holders: Mapping[int, tuple[int, set[int]]]) -> None:
        groups: dict[frozenset[int], dict[int, int]] = {}
        for holder, (size, voids) in sorted(holders.items(), key=lambda item: -len(item[1][1])):
            groups.setdefault(frozenset(voids), {})[holder] = size
        piles: dict[tuple[bool, ...], list[int]] = {}
        for code in cards:
            takers = tuple(SUIT_NUMBERS[CARDS[code]] not in voids for voids in groups)
            piles.setdefault(takers, []).append(code)
        self.groups, self.piles = list(groups.values()), list(piles.values())
        self.counts: Counts = tuple(map(len, self.piles))
        self._takers = list(piles)
        self._sizes = [sum(group.values()) for group in self.groups]
        self._known: dict[tuple[int, Counts], tuple[int, list[Counts], list[float]]] = {}
        if sum(self._sizes) != len(cards) or not self.choices(0, self.counts)[0]:
            raise NoDealFits("No deal fits this request: its cards and voids don't add up.")

    def choices(self, group: int, left: Counts) -> tuple[int, list[Counts], list[float]]:
        """Count the ways to deal the cards that are `left` to this group and the later ones.

        Return that count, the options for how many cards this group takes from each pile, and the
        running total of those options' chances.
        """
        if group == len(self.groups):
            return 1, [], []
        if (group, left) not in self._known:
            bounds = []
            for number, takers in zip(left, self._takers, strict=True):
                later = sum(compress(self._sizes[group + 1 :], takers[group + 1 :]))
                bounds.append((max(0, number - later), number if takers[group] else 0))
            options = list(_sharings(self._sizes[group], bounds))
            ways = [
                prod(map(comb, left, taken)) * self.choices(group + 1, less(left, taken))[0]
                for taken in options
            ]
            total = sum(ways)
            self._known[group, left] = total, options, [n / (total or 1) for n in accumulate(ways)]
        return self._known[group, left]

    def deal(self, uniform: Callable[[], float]) -> dict[int, list[int]]:
        piles, left = [shuffled(pile, uniform) for pile in self.piles], self.counts
        dealt = {}
        for number, group in enumerate(self.groups):
            _, options, chances = self.choices(number, left)
            taken = options[bisect(chances, uniform())]
            rest, cards = less(left, taken), []
            for pile, start, end in zip(piles, rest, left, strict=True):
                cards += pile[start:end]
            if len(group) > 1 and len(piles) > 1:
                cards = shuffled(cards, uniform)
            for holder, size in group.items():
                dealt[holder], cards = cards[:size], cards[size:]
            left = rest
        return dealt


def less(left: Counts, taken: Counts) -> Counts:
    return tuple(map(int.__sub__, left, taken))


def _sharings(total: int, bounds: Sequence[tuple[int, int]]) -> Iterator[Counts]:
    if not bounds:
        if total == 0:
            yield ()
        return
    (low, high), *rest = bounds
    least, most = sum(bound[0] for bound in rest), sum(bound[1] for bound in rest)
    for first in range(max(low, total - most), min(high, total - least) + 1):
        yield from ((first, *others) for others in _sharings(total - first, rest))


class Sampler(Generic[AnyHand]):
    """A source of random states that fit one request.

    `example` is one such state. `played` has each seat's cards so far, and `with_partner` has the
    cards that the partner is known to hold.

    `split` deals the hidden cards to holders, which are mostly seats. With two players, an extra
    holder, numbered 2, gets the cards that are in no hand. If a seat's number of spades is known,
    the holder `~seat` gets those spades.
    """

    def __init__(self, cls: type[AnyHand], request: Request, rules: Rules) -> None:
        self._cls, self._request, self._rules = cls, request, rules
        if request.get("type") not in KINDS:
            raise WrongValue("type", request.get("type"), f"one of {', '.join(KINDS)}")
        try:
            self._read()
            self.example = self._replayed(self._deal(lambda: 0.0))
        except (KeyError, TypeError, IndexError, AttributeError) as error:
            what = f"it has no {error}" if isinstance(error, KeyError) else "a field is wrong"
            raise InputError(
                f"That is not a request of a {rules.players}-player game: {what}."
            ) from None
        for key, value in self.example.view().items():
            if not _agrees(request.get(key, value), value):
                raise InputError(
                    f"The request has `{key}` {request[key]!r:.200}, but under these rules the "
                    f"rest of it gives {value!r:.200}."
                )

    def _read(self) -> None:
        request, layout = self._request, self._rules.layout
        players, seat = layout.players, whole("seat", request["seat"], 0, layout.players - 1)
        if len(request.get("bids", range(players))) != players:
            raise InputError(
                f"The request is for {len(request['bids'])} players, and the rules for {players}."
            )
        tricks = [*request["tricks"], request["trick"]] if "trick" in request else []
        self._plays = [card for trick in tricks for card in trick["cards"]]
        self.played = [codes_of("tricks", cards) for cards in played_in(tricks, players)]
        self._hand = codes_of("hand", request.get("hand", ()))
        self._discards = codes_of("discards", request.get("discards", ()))
        self._top = codes_of("card", request.get("card", ""))
        partner = layout.partner_of(seat)
        self._read_passes(partner)
        seen = [*self._hand, *self._discards, *self._top, *codes_of("tricks", self._plays)]
        hidden = rest_of_deck(self._rules, seen + self.with_partner)

        sizes = [layout.cards_each - len(played) for played in self.played]
        sizes[partner] += len(self._passed) - len(self._received) - len(self.with_partner)
        if "hand" in request:
            if layout.drawn and self._top:
                sizes[1 - seat] = len(self._hand) + (seat == request["dealer"])
            sizes[seat] = 0
        elif layout.drawn:
            sizes = [0, 0]
        voids = voids_in(tricks, players, not self._rules.break_spades)
        holders = {other: (size, voids[other]) for other, size in enumerate(sizes) if size}
        for other, (size, lacked) in list(holders.items()):
            if (spades := self._hidden_spades(other)) is not None:
                if not 0 <= spades <= size:
                    raise InputError(f"Seat {other}'s bid does not fit the spades that it has had.")
                holders[other] = (size - spades, lacked | {SPADES})
                holders[~other] = (spades, lacked | {*range(SPADES)})
        if layout.drawn:
            holders[players] = (len(hidden) - sum(sizes), set())
        self.split = Split(hidden, holders)

    def _read_passes(self, partner: int) -> None:
        request = self._request
        self._passed = codes_of("passed", request.get("passed", ()))
        self._received = codes_of("received", request.get("received", ()))
        # Whoever passes first may get the same cards back.
        order = [seat for seat in request.get("passers", ()) if seat in (request["seat"], partner)]
        returned = self._received if order[:1] == [request["seat"]] else []
        known = Counter(self._passed) - Counter(returned) - Counter(self.played[partner])
        self.with_partner = list(known.elements())

    def _hidden_spades(self, other: int) -> int | None:
        """Return how many unseen spades another seat holds, or None if that is not known.

        Under Mirror and Whiz its bid gives the number, unless cards have since been passed unseen.
        """
        request, rules = self._request, self._rules
        bid = request["bids"][other] if "bids" in request else None
        if bid is None or not (rules.bidding == "mirror" or (rules.bidding == "whiz" and bid)):
            return None
        gained, gone = [], self.played[other]
        if other == rules.layout.partner_of(request["seat"]):
            gained, gone = self._passed, gone + self._received + self.with_partner
        elif other in request.get("passers", ()):
            return None
        more, fewer = (sum(CARDS[code][1] == "S" for code in codes) for codes in (gained, gone))
        return int(bid) + more - fewer

    def _replayed(self, dealt: Mapping[int, list[int]]) -> AnyHand:
        """Return the request's position, with the hidden cards placed as in `dealt`.

        The hand is played again from the deal, so the engine checks that every move was legal.
        """
        request, rules, seat = self._request, self._rules, self._request["seat"]
        hands = [[*dealt.get(holder, ()), *played] for holder, played in enumerate(self.played)]
        hands[seat] += self._hand
        if "passers" in request:
            partner = rules.layout.partner_of(seat)
            hands[partner] += self.with_partner
            hands[seat] = _before(hands[seat], self._passed, self._received)
            hands[partner] = _before(hands[partner], self._received, self._passed)
            # Other teams may have passed unseen, so their sampled hands need not fit their bids.
            rules = rules.replace(bidding="free") if rules.bidding in ("mirror", "whiz") else rules
        if self._hand and not self._top and len(hands[seat]) != rules.layout.cards_each:
            raise InputError(f"The request's seat has had {len(hands[seat])} cards in all.")
        cards = [code for hand in hands for code in hand]
        if rules.layout.drawn:
            spare, theirs = dealt[2], len(hands[1 - seat])
            discards = [self._discards, spare[:theirs]]
            if seat:
                discards.reverse()
            cards = [
                *stock_for(1 - request["dealer"], hands, discards),
                *self._top,
                *spare[theirs:],
            ]
        where = request["dealer"], request.get("scores"), request.get("bags")
        state = new_hand(self._cls, rules, cards, *where, request.get("hand_number", 1))

        made = {"blind": request.get("blind", ()), "bids": request.get("bids", [None] * len(hands))}
        made |= {"plays": self._plays, "draws": ["keep"] * len(cards)}
        kind = KINDS[request["type"]]
        wanted = (kind, seat, kind.number(request))
        view = state.view()
        while (state.kind, state.seat, state.kind.number(view)) != wanted:
            move = self._card_passed(view) if state.kind is PASS else state.kind.made_in(made, view)
            if move is None or state.is_over:
                raise InputError(f"By the request's own moves, it is not seat {seat}'s turn.")
            state.apply(move)
            view = state.view()
        state.rules = self._rules
        return state

    def _card_passed(self, view: Request) -> str | None:
        """Return the card that the seat to move passes, or None if the request stops before that.

        Another team's passes are hidden, so its partners are taken to have passed the same cards
        there and back. That leaves every deal equally likely.
        """
        seat = self._request["seat"]
        known = {seat: "passed", self._rules.layout.partner_of(seat): "received"}.get(view["seat"])
        cards = self._request.get(known, ()) if known else view["received"]
        if not (known or cards):
            return str(view["legal"][0])
        return next(iter(cards[len(view["passed"]) :]), None)

    def _deal(self, uniform: Callable[[], float]) -> dict[int, list[int]]:
        dealt = self.split.deal(uniform)
        if self._rules.bidding != "free":
            for other in [~holder for holder in dealt if holder < 0]:
                dealt[other] += dealt.pop(~other)
        return dealt

    def sample(self, uniform: Callable[[], float]) -> AnyHand:
        dealt = self._deal(uniform)
        if self._rules.layout.drawn or self.example.passers:
            return self._replayed(dealt)
        state = self.example.copy()
        state.replace_hands(dealt)
        return state


def _before(hand: list[int], passed: list[int], received: list[int]) -> list[int]:
    return list((Counter(hand + passed) - Counter(received)).elements())


def _agrees(given: Any, expected: Any) -> bool:
    """Return whether a value is as expected, ignoring fields that a later referee has added."""
    if isinstance(given, dict) and isinstance(expected, dict):
        return all(key in given and _agrees(given[key], value) for key, value in expected.items())
    if isinstance(given, list) and isinstance(expected, list):
        return given == expected or (
            len(given) == len(expected) and all(map(_agrees, given, expected))
        )
    return bool(given == expected)


# The last sampler is kept, since a search asks many times about one request.
_last: list[tuple[Any, Any, Sampler[Any]]] = []


def sampler_for(cls: type[AnyHand], request: Any, rules: Any) -> Sampler[AnyHand]:
    request = plain_request(request)
    for known_request, known_rules, sampler in _last:
        if request == known_request and rules == known_rules and type(sampler.example) is cls:
            return sampler
    if not isinstance(request, dict):
        raise WrongValue("request", request, "the dict that a bot is sent")
    own = detached(request)
    sampler = Sampler(cls, own, Rules.of(rules))
    _last[:] = [(own, detached(rules), sampler)]
    return sampler


def with_start(request: Any, dealer: Any, scores: Any, bags: Any) -> Any:
    request = plain_request(request)
    if not isinstance(request, dict):
        return request
    request = {"dealer": dealer} | request
    if dealer is not None and whole("dealer", dealer, 0, 7) != request["dealer"]:
        raise WrongValue(
            "dealer", dealer, f"the request's, {request['dealer']}, which fixes who led"
        )
    for key, values in (("scores", scores), ("bags", bags)):
        if values is not None:
            request[key] = list(values) if isinstance(values, Iterable) else values
    return request
