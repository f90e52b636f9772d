"""The traits of each tournament format. Code asks these, and never tests a format's name."""

from typing import Literal, NamedTuple

FormatName = Literal[
    "round-robin", "gauntlet", "swiss", "knockout", "mixed", "ladder", "panel", "compare"
]


class Traits(NamedTuple):
    has_house_bots: bool = False
    """Entrants meet only house bots. So each can be marked alone, and kept from the others."""
    has_challenger: bool = False
    """The first entrant plays in every pairing."""
    keeps_old_revisions: bool = False
    """Games are dated, and a replaced revision's games still inform the ratings."""
    has_rounds: bool = False
    """A round's pairings follow from the round before, so the tournament has a fixed end."""
    takes_round_count: bool = False
    eliminates: bool = False
    """Entrants are placed by the round in which they went out."""
    mixes_partners: bool = False
    is_experiment: bool = False
    """The run stops at a verdict, so no fixed number of games is due."""

    @property
    def needs_two_teams(self) -> bool:
        return self.has_rounds or self.is_experiment

    @property
    def has_own_pairings(self) -> bool:
        """Whether the format's games can't be counted with those of another format."""
        return self.mixes_partners or self.has_house_bots


TRAITS: dict[FormatName, Traits] = {
    "round-robin": Traits(),
    "gauntlet": Traits(has_challenger=True),
    "swiss": Traits(has_rounds=True, takes_round_count=True),
    "knockout": Traits(has_rounds=True, eliminates=True),
    "mixed": Traits(mixes_partners=True),
    "ladder": Traits(keeps_old_revisions=True),
    "panel": Traits(has_house_bots=True),
    "compare": Traits(is_experiment=True),
}
