import pytest

from arena.experiments.comparison import Comparison
from arena.ratings.sequential import SequentialTest
from arena.views.tables.comparison import verdict


@pytest.mark.parametrize(
    ("found", "claims", "interval", "words"),
    [
        ("stronger", (0, 20), (5, 60), "new is stronger than old: "),
        ("stronger", (10, 30), (15, 60), "new is more than 10 Elo stronger than old: "),
        ("stronger", (-30, 0), (-20, 25), "new is at most 30 Elo weaker than old: "),
        ("stronger", (-30, 0), (10, 90), "new is stronger than old: "),
        ("not_stronger", (0, 20), (-90, -10), "new is weaker than old: "),
        (
            "not_stronger",
            (0, 20),
            (-15, 12),
            "new is less than 20 Elo stronger than old, if at all",
        ),
        ("not_stronger", (0, 60), (4, 40), "new is stronger than old, but by less than 60 Elo: "),
        ("not_stronger", (-30, 0), (-50, 3), "new is no stronger than old: "),
        ("undecided", (0, 20), (-50, 70), "It is too soon to tell whether new is stronger than"),
    ],
)
def test_a_verdict_reads_as_a_person_would_say_it(found, claims, interval, words):
    figures = sum(interval) / 2, *interval
    result = Comparison(found, 40, [], 0, *figures, "new", "old", *claims, "games", 300)
    assert verdict(result, "table").startswith(words)


def test_when_the_budget_ends_a_clear_interval_decides():
    test = SequentialTest(0, 20)
    test.add(2, hands=10)
    verdicts = [test.last_verdict(*each) for each in ((5, 400), (-300, 15), (-5, 25))]
    assert (test.verdict, verdicts) == ("undecided", ["stronger", "not_stronger", "undecided"])
