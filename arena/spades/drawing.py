"""The two-player draw. Each turn takes two cards off the stock: one kept, one discarded."""

from bisect import insort

from arena.spades.deck import CODES

CHOICES = ["keep", "discard"]


class Drawing:
    def __init__(self, stock: list[str]) -> None:
        self.stock = stock
        self.choices: list[str] = []
        self.kept: list[list[str]] = [[], []]
        self.discards: list[list[str]] = [[], []]

    @property
    def done(self) -> bool:
        return 2 * len(self.choices) == len(self.stock)

    @property
    def top(self) -> str:
        return self.stock[2 * len(self.choices)]

    def choose(self, seat: int, choice: str) -> None:
        kept, discarded = self.top, self.stock[2 * len(self.choices) + 1]
        if choice == "discard":
            kept, discarded = discarded, kept
        insort(self.kept[seat], kept, key=CODES.__getitem__)
        self.discards[seat].append(discarded)
        self.choices.append(choice)
