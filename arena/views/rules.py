"""The rules in force, as plain sentences. No other preset's alternatives are mentioned."""

from arena.results.store.traits import FormatName
from arena.spades.bidding import SUICIDE_BID
from arena.spades.deck import SUIT_NAMES
from arena.spades.rules import HOUSE_RULES, STANDARD, Rules
from arena.text import count, listing

_TABLES = {
    2: "Two players each play for themselves, with 52 cards.",
    3: "Three players each play for themselves. The {} is taken out, and each gets 17 cards.",
    4: "Four players sit in two partnerships, with partners opposite. Each gets 13 cards.",
    6: "Six players sit in three partnerships, with partners opposite. There are two decks, less "
    "both 2s of clubs, and each gets 17 cards.",
    8: "Eight players sit in four partnerships, with partners opposite. There are two decks, and "
    "each gets 13 cards.",
}
_DRAWING = (
    "They draw 13 cards each, in turn, the non-dealer first. A player sees the top card of the "
    "stock. They either keep it, and then see and discard the next; or discard it, and must keep "
    "the next."
)


_IN_BRIEF = {
    "jokers": "jokers",
    "deuces": "high deuces",
    "bidding": "{} bidding",
    "min_team_bid": "bids of at least {}",
    "ten_for_200": "ten for 200",
    "nil_pass": "a nil passes {}",
    "blind_nil_pass": "a blind nil passes {}",
    "break_spades": "spades led at any time",
    "allow_nil": "no nil",
}


def house_rule_text(rules: Rules, key: str) -> str:
    """Return the sentences that explain a house rule, or "" if it is off."""
    if key not in rules.house_rules:
        return ""
    match key, rules[key]:
        case "jokers", _:
            second = "hearts" if rules.deuces == "both" else "diamonds"
            return (
                "The big joker and the little joker are the two highest spades. They replace the 2 "
                f"of clubs and the 2 of {second}."
            )
        case "deuces", which:
            both = " The 2 of diamonds is a spade too, just above that." if which == "both" else ""
            return f"The 2 of spades ranks above the ace of spades.{both}"
        case "bidding", "mirror":
            return "Each player must bid the number of spades that they hold. With none, it is nil."
        case "bidding", "whiz":
            return "Each player must bid the number of spades that they hold, or else nil."
        case "bidding", _:
            least = max(SUICIDE_BID, rules.min_team_bid or 0)
            return f"The first partner bids nil or at least {least}, and the second does the other."
        case "min_team_bid", least:
            if rules.layout.team_size == 1:
                return f"A player must bid at least {least}."
            return f"A team's last bidder must bring its contract up to at least {least}."
        case "allow_nil", _:
            return "There is no nil."
        case "ten_for_200", _:
            return "A contract of 10 or more wins or loses 200 instead. Its bags are as usual."
        case "nil_pass" | "blind_nil_pass", size:
            nil = "nil" if key == "nil_pass" else "blind nil"
            return (
                f"After the bids, a player who has bid {nil} passes "
                f"{count(size, 'card')} to their partner, who sees {'them' if size > 1 else 'it'} "
                "and passes as many back."
            )
    return "A spade may be led at any time."


def rules_in_force(rules: Rules) -> dict[str, list[str]]:
    """Return the rules as sentences, grouped by heading."""
    parts = {
        "A hand": _hand(rules),
        "Scoring": _scoring(rules),
        "The end of a game": _ending(rules),
    }
    return {heading: list(filter(None, sentences)) for heading, sentences in parts.items()}


def rules_in_brief(rules: Rules) -> str:
    length = count(rules.max_hands, "hand")
    if rules.target:
        hand_limit = f" or {length}" if rules.max_hands < STANDARD.max_hands else ""
        length = f"to {rules.target:,} points{hand_limit}"
    parts = [
        f"{rules.players} players",
        length,
        f"nil {rules.nil}" if rules.nil and rules.allow_nil else "",
        f"blind nil {rules.blind_nil}" if rules.blind_nil else "",
        f"{rules.bag_limit} bags cost {rules.bag_penalty}" if _has_bag_penalty(rules) else "",
        *(_IN_BRIEF[key].format(rules[key]) for key in rules.house_rules),
    ]
    return ", ".join(filter(None, parts))


def goal_text(rules: Rules) -> str:
    """Return a sentence that says when the game ends."""
    has_few_hands = not rules.target or rules.max_hands < STANDARD.max_hands
    ends = [
        f"at {rules.target:,} points" if rules.target else "",
        f"if a score falls to {rules.mercy:,}" if rules.mercy is not None else "",
        f"after {count(rules.max_hands, 'hand')}" if has_few_hands else "",
    ]
    return f"The game ends {listing(filter(None, ends), 'or')}."


def _may_both_bid_nil(rules: Rules) -> bool:
    return rules.bidding != "suicide" and not rules.min_team_bid


def _has_bag_penalty(rules: Rules) -> bool:
    return bool(rules.bag_limit and rules.bag_penalty)


def _hand(rules: Rules) -> list[str]:
    layout = rules.layout
    house_rules = {key: house_rule_text(rules, key) for key in HOUSE_RULES}
    lowest = 0 if rules.allow_nil else 1
    span = "" if house_rules["bidding"] else f", from {lowest} to {layout.cards_each}"
    left_out = layout.left_out and f"{layout.left_out[0]} of {SUIT_NAMES[layout.left_out[1]]}"
    return [
        _TABLES[rules.players].format(left_out),
        _DRAWING if layout.drawn else "",
        "Spades are trumps, and aces are high in the other suits."
        if rules.deuces or rules.jokers
        else "Aces are high, and spades are trumps.",
        house_rules["deuces"],
        house_rules["jokers"],
        "The player on the dealer's left bids first, and leads to the first trick.",
        f"Each player bids once{span}. {house_rules['allow_nil'] or 'A bid of 0 is nil.'}",
        house_rules["bidding"],
        "Partners' bids add up to their contract."
        if layout.team_size > 1
        else "A player's bid is their contract.",
        house_rules["min_team_bid"],
        house_rules["nil_pass"],
        house_rules["blind_nil_pass"],
        "If both partners would pass, it happens once, begun by the first to bid."
        if _may_both_bid_nil(rules) and (house_rules["nil_pass"] or house_rules["blind_nil_pass"])
        else "",
        "A player must follow suit if they can. If not, they may play any card.",
        "The highest spade wins the trick. With no spade, the highest card of the suit led wins.",
        "Of two identical cards, the later one wins." if rules.players > 4 else "",
        "The winner of a trick leads to the next.",
        house_rules["break_spades"]
        or "No one may lead a spade until a spade has been played, unless they hold nothing else.",
        "The deal passes to the left after each hand.",
    ]


def _scoring(rules: Rules) -> list[str]:
    has_partner = rules.layout.team_size > 1
    side = "team" if has_partner else "player"
    return [
        f"A {side} that makes the contract scores 10 for each trick bid, and 1 for each trick "
        "over. Those extra tricks are bags.",
        f"A {side} that falls short loses 10 for each trick bid.",
        house_rule_text(rules, "ten_for_200"),
        *(_nil(rules) if rules.allow_nil else ()),
        _blind_nil(rules, side),
        f"Each time a {side}'s bags reach {rules.bag_limit}, that costs {rules.bag_penalty:,} "
        f"points, and {rules.bag_limit} bags are taken off."
        if _has_bag_penalty(rules)
        else "Bags cost nothing.",
    ]


def _nil(rules: Rules) -> list[str]:
    has_partner = rules.layout.team_size > 1
    sentences = ["A nil neither wins nor loses anything of its own."]
    if stake := rules.nil:
        sentences = [f"A nil wins {stake:,} if its bidder takes no trick, or else loses {stake:,}."]
    if not has_partner:
        return [*sentences, "The tricks of a failed nil are bags."]
    sentences.append(
        "The tricks of a failed nil count toward the partner's contract."
        if rules.failed_nil_tricks == "count"
        else "The tricks of a failed nil are bags, and don't count toward the partner's contract."
    )
    if rules.double_nil is not None and _may_both_bid_nil(rules):
        sentences.append(
            f"When both partners bid nil, they win {rules.double_nil:,} in all if neither takes a "
            "trick, and otherwise neither win nor lose for it."
        )
    return sentences


def _blind_nil(rules: Rules, side: str) -> str:
    if not rules.blind_nil:
        return ""
    behind = rules.blind_nil_behind
    when = f"When a {side} is {behind:,} or more behind the leader, a" if behind else "A"
    before_draw = ", before the draw" if rules.layout.drawn else ""
    return (
        f"{when} player may bid nil without seeing their cards{before_draw}. "
        f"Such a blind nil wins or loses {rules.blind_nil:,}."
    )


def _ending(rules: Rules) -> list[str]:
    side = "team" if rules.layout.team_size > 1 else "player"
    also, at_most = ("also ", "at most ") if rules.target else ("", "")
    return [
        f"A game ends when a {side} is first alone after a hand, with {rules.target:,} or more."
        if rules.target
        else "",
        f"It {also}ends when a {side} has {rules.mercy:,} or less, and is last alone."
        if rules.mercy is not None
        else "",
        f"A game has {at_most}{count(rules.max_hands, 'hand')}.",
        f"No hand is begun once the players have thought for {rules.time_limit_s:g} seconds in all."
        if rules.time_limit_s
        else "",
        f"The highest score wins. A {side} whose bot forfeits is last.",
    ]


def format_text(format: FormatName, games: int, house: tuple[str, ...] = ()) -> str:
    """Return a sentence that says who meets whom. `house` names a panel's house bots."""
    length = count(games, "game")
    match format:
        case "ladder":
            return (
                f"It is a ladder: each new version plays {length} at once, against the opponents "
                "that best show its strength, and play then goes on for all."
            )
        case "panel":
            return (
                f"Every bot plays the house {'bots' if len(house) > 1 else 'bot'}, "
                f"{listing(house)}, for {length} each, on the same deals."
            )
        case "gauntlet":
            return f"Every bot plays {length} against the first entrant."
        case "swiss":
            return f"It is a Swiss: in each round, bots with like results meet for {length}."
        case "knockout":
            return f"It is a knockout, with {length} to a tie."
        case "mixed":
            return f"Every bot partners every other, for {length} at each table."
        case "round-robin" | "compare":
            return f"Every bot meets every other for {length}."
