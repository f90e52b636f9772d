"""Finding the house rules that show in a request at which a bot has failed."""

import json

from arena.spades.decisions import BID, PASS, Request
from arena.spades.deck import BIG_JOKER, LITTLE_JOKER, PROMOTED_2D
from arena.spades.rules import Rules


def rules_met_in(request: Request, rules: Rules) -> list[str]:
    def shows(*cards: str) -> bool:
        return any(f'"{card}"' in json.dumps(request) for card in cards)

    legal, hand = request["legal"], request.get("hand", ())
    is_limited = request["type"] == BID.tag and len(legal) <= len(hand)
    is_lead = "trick" in request and not (request["trick"]["cards"] or request["spades_broken"])
    is_passing = request["type"] == PASS.tag or bool(request.get("passed"))
    met = {
        "jokers": shows(BIG_JOKER, LITTLE_JOKER),
        "deuces": shows(PROMOTED_2D, "2S"),
        "bidding": is_limited,
        "min_team_bid": is_limited,
        "allow_nil": is_limited,
        "nil_pass": is_passing,
        "blind_nil_pass": is_passing and bool(request["blind"]),
        "break_spades": is_lead and any(card[1] == "S" for card in legal),
    }
    return [key for key in rules.house_rules if met.get(key)]
