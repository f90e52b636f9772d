"""Games as JSON lines. The fields are public: they may be added to, and never changed."""

from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import groupby
from typing import Any

from msgspec.structs import asdict

from arena.records.fault import Fault
from arena.records.key import Entrant, side_name
from arena.records.messages import rules_message
from arena.records.record import GameRecord
from arena.records.replay import Replay
from arena.records.terms import Terms
from arena.spades.state import State

EXPORT_VERSION = 1


def exported_game(
    terms: Terms,
    record: GameRecord,
    describe: Callable[[Fault], str],
    reveal: bool = False,
    retired: Container[Entrant] = (),
) -> dict[str, Any]:
    """Return a game's line of an export. `describe` puts a fault into words."""
    key, teams = record.key, record.key.teams
    hands = [(exported_hand(hand), hand.is_over) for hand in Replay(terms, record).hands()]
    line: dict[str, Any] = {
        "version": EXPORT_VERSION,
        "id": record.id,
        "set": key.set_name,
        "rotation": key.rotation,
        "rules": rules_message(terms.rules),
        "teams": [side_name(side) for side in teams],
        "revisions": [max(entrant.revision for entrant in side) for side in teams],
        "seats": key.seats(terms.layout),
        "hands": [hand for hand, finished in hands if finished],
        "scores": record.scores,
        "places": record.places,
        "end": record.end,
        "faults": [asdict(fault) | {"detail": describe(fault)} for fault in record.faults],
        "sandboxed": record.sandboxed,
    }
    if any(len(side) > 1 for side in teams):
        line["members"] = [[entrant.name for entrant in side] for side in teams]
        line["member_revisions"] = [[entrant.revision for entrant in side] for side in teams]
    entrants = key.pairing.entrants
    if renamed := {entrant.name: entrant.first_name for entrant in entrants if entrant.first_name}:
        line["first_names"] = renamed
    if hands and not hands[-1][1]:
        line["unfinished"] = hands[-1][0]
    if terms.first_deal(key.set_number):
        line["given_first_deal"] = True
    if terms.is_panel:
        line["house"] = [entrant.name for entrant in key.pairing.entrants[1:]]
    if series := key.pairing.entrants[0].series:
        line["series"] = series
    if terms.is_casual:
        line["casual"] = True
    if record.date:
        line |= {"ladder": True, "date": datetime.fromtimestamp(record.date, UTC)}
    if gone := [team for team, side in enumerate(teams) if side[0] in retired]:
        line["retired"] = gone
    if reveal:
        line["seed"] = terms.seed
    return line


def exported_hand(hand: State) -> dict[str, Any]:
    fields = {
        "dealer": hand.dealer,
        "deal": hand.dealt,
        "bids": hand.bids,
        "blind": hand.blind,
        "plays": hand.plays,
        "winners": [trick["winner"] for trick in hand.tricks],
        "taken": hand.taken,
        "points": [score.points for score in hand.result],
    }
    if hand.stock:
        fields |= {"stock": hand.stock, "draws": hand.draws}
    if hand.passers:
        fields["passed"] = hand.passed
    return fields


def exported_decisions(
    terms: Terms, record: GameRecord, hidden: bool = False, bot: str | None = None
) -> Iterator[dict[str, Any]]:
    """Yield a row for each move that a bot made itself.

    Moves that the referee made for a bot are left out, since they teach nothing.
    """
    if not (seats := _seats_of(bot, terms, record)):
        return
    bots, rules = record.key.seats(terms.layout), rules_message(terms.rules)
    outcome = {"scores": record.scores, "places": record.places, "end": record.end}
    by_hand = groupby(Replay(terms, record).decisions(), lambda decision: decision.state)
    for state, decisions in by_hand:
        rows = [
            {
                "version": EXPORT_VERSION,
                "game": record.id,
                "bot": bots[state.seat],
                "seat": state.seat,
                "team": state.team_of(state.seat),
                "rules": rules,
                "request": request,
                "move": move,
                "note": note,
                "place": record.places[state.team_of(state.seat)],
                **outcome,
                **({"values": values} if values else {}),
                **(_hidden_cards(state) if hidden else {}),
            }
            for _, request, move, note, fault, values, _ in decisions
            if fault is None and state.seat in seats
        ]
        yield from (row | {"points": state.points if state.is_over else None} for row in rows)


def exported_hands(
    terms: Terms, record: GameRecord, bot: str | None = None
) -> Iterator[dict[str, Any]]:
    """Yield a flat row for each seat of each finished hand. `points` are its team's."""
    bots, seats = record.key.seats(terms.layout), _seats_of(bot, terms, record)
    if not seats:
        return
    for hand in Replay(terms, record).hands():
        if not hand.is_over:
            continue
        for seat in seats:
            team = hand.team_of(seat)
            yield {
                "game": record.id,
                "hand": hand.hand_number,
                "bot": bots[seat],
                "seat": seat,
                "team": team,
                "dealer": hand.dealer,
                "bid": hand.bids[seat],
                "blind": seat in hand.blind,
                "taken": hand.taken[seat],
                "contract": hand.result[team].contract,
                "made": hand.result[team].made,
                "bags": hand.result[team].new_bags,
                "points": hand.points[team],
                "score": hand.scores[team],
            }


def _seats_of(name: str | None, terms: Terms, record: GameRecord) -> list[int]:
    """Return the seats of this entrant or bot, or all of them for None."""
    seating = enumerate(record.key.seating(terms.layout))
    return [seat for seat, (entrant, bot) in seating if name in (None, entrant.name, bot)]


def _hidden_cards(state: State) -> dict[str, Any]:
    if not state.stock:
        return {"hands": state.hands}
    discards, stock = list(map(list, state.discards)), state.stock[2 * len(state.draws) :]
    return {"hands": state.hands, "discards": discards, "stock": stock}


@dataclass
class Repeats:
    """A count of the games that repeat an earlier game's deals and moves. It can leave them out.

    A bot that meets itself plays each rotation of a set alike.
    """

    leave_out: bool
    count: int = 0
    games: int = 0

    def among(self, records: Iterable[GameRecord]) -> Iterator[GameRecord]:
        for _, same_deals in groupby(records, lambda record: record.key.set_name):
            seen = set()
            for record in same_deals:
                is_repeat = bool(record.moves) and record.moves in seen
                seen.add(record.moves)
                self.games += 1
                if is_repeat:
                    self.count += 1
                if not (is_repeat and self.leave_out):
                    yield record
