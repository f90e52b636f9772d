"""The code that `compare` and `tune` share."""

from arena.cli.output import say
from arena.cli.playing import stop_with_advice, tally_of, tell_of_faults
from arena.experiments.comparison import Experiment
from arena.ratings.sequential import BOUND, SequentialTest
from arena.results.sources import Sources
from arena.text import listing
from arena.views.faults import AUTHOR


def evidence_so_far(experiment: Experiment) -> str:
    if not (test := experiment.test):
        return "playing whole games first"
    evidence = f"evidence {test.llr:+.2f} of ±{BOUND:.2f}"
    if not isinstance(test, SequentialTest):
        return f"playing single hands; {evidence}"
    lost, _, split, _, won = test.pairs
    return f"sets won {won}, split {split}, lost {lost}; {evidence}"


def end_experiment(experiment: Experiment, remark: str = "") -> None:
    files = [path for path in experiment.files if path.exists()]
    tell_of_faults(Sources(files), AUTHOR)
    if not experiment.run.finished:
        if len(files) > 1:
            say("\nEach single hand counts as a game here.")
        stop_with_advice(experiment.run, None)
    single = " The second file's games are single hands." if len(files) > 1 else ""
    say(f"\n{tally_of(experiment.run)} The games are in {listing(files)}{remark}.{single}")
