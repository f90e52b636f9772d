"""`State`, the public name of a hand, with the ways in which a caller can start one."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

from arena.spades import sampling
from arena.spades.hand import Hand
from arena.spades.positions import new_hand, shuffled, uniform_from, with_hands
from arena.spades.rules import Rules, RulesLike


class State(Hand):
    """A hand of Spades, with the scores and bags that it began from."""

    __slots__ = ()

    @classmethod
    def deal(
        cls, rules: RulesLike, rng: Any = None, dealer: int = 0,
        scores: Iterable[int] | None = None, bags: Iterable[int] | None = None,
        hand_number: int = 1,
    ) -> Self:  # fmt: skip
        """Deal a fresh hand. `rng` is a `random.Random`, a numpy generator or a seed."""
        rules = Rules.of(rules)
        cards = shuffled(rules.layout.deck, uniform_from(rng))
        return new_hand(cls, rules, cards, dealer, scores, bags, hand_number)

    @classmethod
    def from_hands(
        cls, rules: RulesLike, hands: Sequence[Iterable[str]], dealer: int = 0,
        scores: Iterable[int] | None = None, bags: Iterable[int] | None = None,
        hand_number: int = 1,
    ) -> Self:  # fmt: skip
        """Start a hand with these cards, by seat. Two players have drawn them already."""
        return with_hands(cls, Rules.of(rules), hands, dealer, scores, bags, hand_number)

    @classmethod
    def sample(
        cls, request: Any, rules: RulesLike, rng: Any = None, dealer: int | None = None,
        scores: Iterable[int] | None = None, bags: Iterable[int] | None = None,
    ) -> Self:  # fmt: skip
        """Return the request's position, with the hidden cards dealt at random as they could lie.

        `scores` and `bags` replace the request's. `dealer` is used if the request has none."""
        if not (dealer is None and scores is None and bags is None):
            request = sampling.with_start(request, dealer, scores, bags)
        return sampling.sampler_for(cls, request, rules).sample(uniform_from(rng))
