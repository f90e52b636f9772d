"""The habits that a review can name. Each is defined here, and nowhere else.

A choice belongs to the first habit that it fits, so the order matters. A habit is told from the
position and the two moves alone. If it were told from what the judge measured, the judge's noise
would pile up in some habits and make them look real.
"""

from collections.abc import Callable
from typing import NamedTuple

from arena.review.choice import Choice
from arena.spades.rules import Rules

_OUTCOMES = {
    "nil_failed": "nil",
    "took_no_trick": "nil",
    "partners_nil_failed": "partner_nil",
    "opponents_nil_made": "opponent_nil",
    "opponents_just_made": "opponents_set",
    "bags": "bags",
}


class Habit(NamedTuple):
    """A kind of mistake, with the test for it and the words that describe it.

    `claim` may use `{often}` and `{tricks}`, which come from the choices that were judged.
    `evidence` uses `{share}` or `{mean}`, which come from the exact count that `counted` names.
    """

    name: str
    label: str
    fits: Callable[[Choice], bool]
    claim: str
    remedy: str
    counted: str = ""
    evidence: str = ""

    @property
    def outcome(self) -> str:
        """The judge's outcome that a typical mistake of this habit spoils."""
        return _OUTCOMES.get(self.counted, "contract")

    def remedy_under(self, rules: Rules) -> str:
        """Return the remedy, and say how to adapt a rule of thumb that was made for other rules."""
        if not self.remedy.endswith((_NIL_RULE, _BID_RULE)):
            return self.remedy
        sentences = [self.remedy]
        if rules.players != 4:
            sentences.append(
                f"Those figures are for four players: adjust them for {rules.players}."
            )
        if rules.jokers or rules.deuces:
            sentences.append(
                "Count the three highest spades of this deck as its ace, king and queen."
            )
        if rules.nil_pass and self.remedy.endswith(_NIL_RULE):
            sentences.append("First leave out the cards that you would pass.")
        return " ".join(sentences)


def _wastes_cover(choice: Choice) -> bool:
    is_covering = choice.is_card and choice.is_on_nil(choice.partner)
    return is_covering and choice.is_dearer(choice.move, choice.better) and not _is_too_weak(choice)


def _exposes_partners_nil(choice: Choice) -> bool:
    return choice.is_on_nil(choice.partner) and (choice.is_pass or choice.can_catch(choice.partner))


def _cashes_winner_against_nil(choice: Choice) -> bool:
    if not (choice.is_lead and choice.opposing_nils and choice.needs_tricks):
        return False
    is_tight = choice.tricks_needed(choice.seat) >= len(choice.request["hand"]) // 2
    return is_tight and _cashes_early(choice)


def _lets_nil_through(choice: Choice) -> bool:
    nils, move, better = choice.opposing_nils, choice.move, choice.better
    if choice.is_lead and nils:
        return choice.rank(move) > choice.rank(better) or choice.has_void(nils, move[1])
    return any(map(choice.can_catch, nils)) and _is_too_strong(choice)


def _chases_nil(choice: Choice) -> bool:
    is_chasing = any(map(choice.can_catch, choice.opposing_nils))
    return is_chasing and choice.needs_tricks and _is_too_weak(choice)


def _wastes_low_card(choice: Choice) -> bool:
    if not (choice.table and choice.opposing_nils):
        return False
    is_settled = choice.winner == choice.partner or not choice.takes(choice.better)
    return is_settled and choice.is_dearer(choice.better, choice.move)


def _overtakes_partner(choice: Choice) -> bool:
    is_partners = choice.winner == choice.partner
    return is_partners and choice.takes(choice.move) and not choice.takes(choice.better)


def _is_too_weak(choice: Choice) -> bool:
    return choice.is_card and choice.tries_harder(choice.better, choice.move)


def _is_too_strong(choice: Choice) -> bool:
    return choice.is_card and choice.tries_harder(choice.move, choice.better)


def _throws_a_winner(choice: Choice) -> bool:
    is_lost = bool(choice.table) and not choice.takes(choice.move)
    return is_lost and choice.is_dearer(choice.move, choice.better)


def _keeps_a_winner(choice: Choice) -> bool:
    is_lost = bool(choice.table) and not choice.takes(choice.better)
    return is_lost and choice.is_dearer(choice.better, choice.move)


def _misses_set(choice: Choice) -> bool:
    is_free = choice.is_card and not choice.needs_tricks
    return is_free and choice.can_set and (_is_too_weak(choice) or _throws_a_winner(choice))


def _takes_needless_bag(choice: Choice) -> bool:
    if not (choice.is_card and choice.rules.bag_limit and choice.rules.bag_penalty):
        return False
    is_made = choice.tricks_needed(choice.seat) <= 0
    return _keeps_a_winner(choice) or (is_made and (_is_too_strong(choice) or not choice.can_set))


def _trumps_too_soon(choice: Choice) -> bool:
    return bool(choice.table) and choice.move[1] == "S" != choice.better[1]


def _cashes_early(choice: Choice) -> bool:
    return choice.is_lead and choice.takes(choice.move) and not choice.takes(choice.better)


def _leads_into_void(choice: Choice) -> bool:
    if not choice.is_lead or choice.move[1] == "S":
        return False
    suits = choice.move[1], choice.better[1]
    is_void, is_other_void = (choice.has_void(choice.opponents, suit) for suit in suits)
    return is_void and not is_other_void


def _leads_away_from_honour(choice: Choice) -> bool:
    def has_honour(suit: str) -> bool:
        return choice.higher_out(choice.held(suit)[-1]) <= 1

    return choice.is_lead and has_honour(choice.move[1]) and not has_honour(choice.better[1])


def _is_from_longer_suit(choice: Choice) -> bool:
    return len(choice.held(choice.move[1])) > len(choice.held(choice.better[1]))


def _is_from_shorter_suit(choice: Choice) -> bool:
    return len(choice.held(choice.move[1])) < len(choice.held(choice.better[1]))


# Both rules are fitted to the judge's own bids, with four players.
_NIL_RULE = (
    "Add up a hand's danger. In each side suit, count how far the lowest card is above the 5, the "
    "second above the 8 and the third above the 10. Add how far each spade is above the 7. Bid nil "
    "on 8 or less, but not with four spades, the ace of spades, or a partner on nil."
)
_BID_RULE = (
    "In the side suits, count 0.8 for an ace, 0.5 for a king and 0.25 for a queen. Count 0.4 for "
    "each of your first three spades and 0.7 for the rest, plus 1, 0.7 and 0.5 for their ace, king "
    "and queen. Take off 0.6, or only 0.2 if bags are penalised."
)

_HABITS = (
    Habit(
        "risky_blind_nils",
        "a risky blind nil",
        lambda choice: choice.move == "blind_nil",
        "It bids a blind nil that isn't worth the risk {often}",
        "Bid one only when an ordinary hand would probably lose the game, or when you may pass "
        "several cards to a partner who has bid high.",
    ),
    Habit(
        "missed_blind_nils",
        "a missed blind nil",
        lambda choice: choice.better == "blind_nil",
        "It passes up a good blind nil {often}",
        "Bid one when an ordinary hand would probably lose the game. If the rules let you pass "
        "several cards, a blind nil is often good at any score.",
    ),
    Habit(
        "draws_badly",
        "a bad draw",
        lambda choice: choice.move in ("keep", "discard"),
        "It keeps or discards the wrong card in the draw {often}",
        "Keep spades, aces and kings. Discard middling cards, above all in a suit that you lack.",
    ),
    Habit(
        "risky_nils",
        "risky nils",
        lambda choice: choice.move == 0,
        "It bids nil on hands that are too dangerous",
        _NIL_RULE,
        "nil_failed",
        ", and {share} of its nils fail",
    ),
    Habit(
        "missed_nils",
        "missed nils",
        lambda choice: choice.better == 0,
        "It passes up a good nil {often}",
        _NIL_RULE,
        "took_no_trick",
        ", and takes no trick at all after {share} of its other bids",
    ),
    Habit(
        "overbids",
        "bidding too high",
        lambda choice: choice.is_bid and choice.move > choice.better,
        "It bids too high {often}, by {tricks} tricks on average",
        f"A missed trick costs the whole contract, so bid less. {_BID_RULE}",
        "set",
        ", and is set in {share} of hands",
    ),
    Habit(
        "underbids",
        "bidding too low",
        lambda choice: choice.is_bid,
        "It bids too low {often}, by {tricks} tricks on average",
        f"Bid more. {_BID_RULE}",
        "bags",
        ", and takes {mean} bags a hand",
    ),
    Habit(
        "loses_own_nil",
        "playing a nil badly",
        lambda choice: choice.is_on_nil(choice.seat),
        "It plays the wrong cards on its own nil",
        "On nil, play the highest card that still loses the trick. If none loses, play your "
        "lowest. When you can't follow suit, throw the card that has the fewest low ones under it.",
        "nil_failed",
        ", and {share} of its nils fail",
    ),
    Habit(
        "wastes_cover",
        "wasting cover for a nil",
        _wastes_cover,
        "It spends high cards that its partner's nil will need later",
        "Cover with the cheapest card that will do. Once your partner has played and is safe, play "
        "low, and keep your high cards and spades for the tricks to come.",
        "partners_nil_failed",
        ", and {share} of those nils fail",
    ),
    Habit(
        "exposes_partners_nil",
        "not covering a nil",
        _exposes_partners_nil,
        "It does not protect its partner's nil",
        "While your partner is on nil, lead high, or lead a suit that they lack. If they are "
        "winning, beat them as cheaply as you can, with a spade if need be. Play high if they are "
        "still to play, and low once they are safe.",
        "partners_nil_failed",
        ", and {share} of those nils fail",
    ),
    Habit(
        "overtakes_partner",
        "overtaking a partner",
        _overtakes_partner,
        "It takes a trick that its partner was winning {often}",
        "When your partner's card is likely to win, play your lowest card, and don't trump.",
    ),
    Habit(
        "cashes_winners_against_nils",
        "cashing a winner against a nil",
        _cashes_winner_against_nil,
        "It leads winners for its contract while an opponent's nil could be broken",
        "A winner that you lead lets the nil throw a dangerous card. Lead low instead, even when "
        "you need tricks: a broken nil is worth more, and most of your winners can wait.",
        "opponents_nil_made",
        ", and {share} of those nils are made",
    ),
    Habit(
        "lets_nils_through",
        "letting a nil through",
        _lets_nil_through,
        "It helps its opponents' nils",
        "When an opponent on nil is winning the trick, or is still to play, stay low and let them "
        "win it. Lead your lowest card, in a suit that they still hold.",
        "opponents_nil_made",
        ", and {share} of those nils are made",
    ),
    Habit(
        "chases_nils",
        "chasing a nil too hard",
        _chases_nil,
        "It gives up a trick that it needs, in the hope of breaking a nil, {often}",
        "Stay low if the nil is winning with a 9 or higher, or if its partner can't cover. Stay "
        "low too if the nil is still to play and the best card is under a 10. Otherwise take the "
        "trick.",
    ),
    Habit(
        "wastes_low_cards",
        "wasting a low card against a nil",
        _wastes_low_card,
        "It spends low cards that could break an opponent's nil later",
        "Only low cards can break a nil. When the nil is safe in this trick, throw a high card, "
        "or win the trick so that you can lead a low one.",
        "opponents_nil_made",
        ", and {share} of those nils are made",
    ),
    Habit(
        "misses_sets",
        "missing a set",
        _misses_set,
        "It stops fighting for tricks while its opponents can still be set",
        "Once your contract is settled, count what the opponents still need. If they need half of "
        "the tricks that are left, or more, keep winning tricks. A set is worth several bags.",
        "opponents_just_made",
        ", and {share} of their contracts get through with no trick to spare",
    ),
    Habit(
        "gives_up_needed_tricks",
        "giving up a needed trick",
        lambda choice: choice.needs_tricks and _is_too_weak(choice),
        "It gives up a trick that it needs {often}",
        "Until your contract is made, take the tricks that you can. Trump when you can't follow "
        "suit, play high enough to beat the seats after you, and lead a winner before it can be "
        "trumped.",
        "set",
        ", and is set in {share} of hands",
    ),
    Habit(
        "needless_bags",
        "needless bags",
        _takes_needless_bag,
        "It wins tricks that it doesn't need",
        "Once your contract is safe and the opponents can't be set, lose every trick that you can. "
        "Lead low, and play your highest card that loses.",
        "bags",
        ", and takes {mean} bags a hand",
    ),
    Habit(
        "trumps_too_soon",
        "trumping too soon",
        _trumps_too_soon,
        "It spends a spade where a discard would do {often}",
        "Discard when your partner may still win the trick, or when the spade would win a trick "
        "later anyway. Never play a spade under a higher one if you can help it.",
    ),
    Habit(
        "cashes_winners_early",
        "cashing a winner too early",
        _cashes_early,
        "It leads a sure winner that would do more later {often}",
        "Keep your top spades, and winners in short suits, to capture the opponents' high cards. "
        "Lead a low card instead, unless the suit is about to be trumped.",
    ),
    Habit(
        "wastes_high_cards",
        "wasting a high card",
        lambda choice: _is_too_strong(choice) or _throws_a_winner(choice),
        "It plays a high card where a low one would do {often}",
        "Win with the cheapest card that will hold. If you can't win, play your lowest. Don't lead "
        "a high card, or play one second, while a higher one is still out.",
    ),
    Habit(
        "leads_into_voids",
        "leading into a void",
        _leads_into_void,
        "It leads a suit that an opponent can trump {often}",
        "Note who has failed to follow each suit. Avoid a suit that an opponent lacks, and lead "
        "one that your partner lacks.",
    ),
    Habit(
        "leads_spades_too_soon",
        "leading spades too soon",
        lambda choice: choice.is_lead and choice.move[1] == "S" != choice.better[1],
        "It leads a spade that it should keep {often}",
        "Keep spades for trumping. Lead them only when yours are long or the best that are left.",
    ),
    Habit(
        "holds_back_spades",
        "not leading spades",
        lambda choice: choice.is_lead and choice.better[1] == "S" != choice.move[1],
        "It leads a side suit where a spade is better {often}",
        "Lead spades when you have many, or when the opponents would trump your other suits.",
    ),
    Habit(
        "leads_away_from_honours",
        "leading away from a high card",
        _leads_away_from_honour,
        "It leads low from a suit in which it has the best or second-best card {often}",
        "Let the others lead the suits where you hold a king. Lead one in which you have nothing.",
    ),
    Habit(
        "leads_long_suits",
        "leading a long suit",
        lambda choice: choice.is_lead and _is_from_longer_suit(choice),
        "It leads a long suit where a short one is better {often}",
        "While you have spades, lead your shortest side suit, so that you can trump it later.",
    ),
    Habit(
        "leads_short_suits",
        "leading a short suit",
        lambda choice: choice.is_lead and _is_from_shorter_suit(choice),
        "It leads a short suit where a long one is better {often}",
        "With no spades to spare, lead your longest suit. Your partner may be able to trump it.",
    ),
    Habit(
        "discards_wrong_suit",
        "discarding the wrong suit",
        lambda choice: bool(choice.table) and choice.move[1] != choice.better[1],
        "It discards from the wrong suit {often}",
        "Empty a short suit while you have spades, but keep a low card beside a king.",
    ),
)

HABITS = {habit.name: habit for habit in _HABITS}


def habit_of(choice: Choice) -> str | None:
    """Return the name of the habit that a choice shows, if it differs from the judge's."""
    if choice.move == choice.better:
        return None
    return next((habit.name for habit in _HABITS if habit.fits(choice)), None)
