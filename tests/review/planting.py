import sys

from tests.support import BOTS, ROOT

# Each habit, and two functions of tests/programs/planted.py that plant it.
PLANTS = {
    "overbids": ("bids_one_more", "counts_every_queen_and_jack"),
    "underbids": ("bids_one_less", "bids_three_at_most"),
    "risky_nils": ("bids_nil_for_two", "bids_nil_with_no_ace"),
    "missed_nils": ("never_bids_nil", "bids_nil_only_without_honours"),
    "loses_own_nil": ("plays_any_card_on_nil", "plays_lowest_on_nil"),
    "exposes_partners_nil": ("never_covers", "leads_low_to_a_nil"),
    "lets_nils_through": ("plays_high_against_a_nil", "wins_tricks_against_a_nil"),
    "needless_bags": ("plays_high_once_made", "keeps_high_cards_once_made"),
    "gives_up_needed_tricks": ("never_trumps", "ducks_half_the_time"),
    "overtakes_partner": ("always_beats_its_partner", "plays_highest_after_its_partner"),
    "wastes_high_cards": ("loses_with_its_highest", "follows_with_its_highest"),
    "misses_sets": ("ducks_once_made", "ducks_when_a_set_is_near"),
}

COUNTER = (sys.executable, ROOT / "sample_bots" / "counter" / "bot.py")


def planted(plant, command=COUNTER):
    return {"name": plant, "path": str(BOTS / "planted.py"), "args": [plant, *map(str, command)]}
