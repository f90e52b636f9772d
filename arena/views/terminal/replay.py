"""A stored game as text: each hand's deal, then its bids and tricks with a column for each seat."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from arena.errors import InputError
from arena.records.key import side_name
from arena.records.record import GameRecord
from arena.records.replay import Decision, Replay
from arena.records.terms import Terms
from arena.review.judgement import Judgement
from arena.spades.game import Ending
from arena.spades.state import State
from arena.text import count, listing, one_line
from arena.views.decisions import row_for
from arena.views.faults import AUTHOR, fault_text
from arena.views.scoring import reasons_in
from arena.views.terminal.position import bid_text, ending_text, score_text, seat_labels
from arena.views.terminal.style import (
    bold,
    card_text,
    faint,
    holding_text,
    padded,
    quoted,
    visible_width,
    with_cards_drawn,
)
from arena.views.values import values_text, verdict_text

# Wide enough for "blind nil", and for the two cards of a draw.
_COLUMN = 11
_VALUES_SHOWN = 5


def team_names(record: GameRecord) -> list[str]:
    return [one_line(side_name(side)) for side in record.key.teams]


def heading(record: GameRecord, tournament: str, same_deals: Sequence[int]) -> str:
    ending = ending_text(Ending(record.scores, record.places, record.end), team_names(record))
    lines = [bold(f"Game {record.id} of {one_line(tournament)}, {_length(record)}")]
    lines.append(ending)
    if record.forfeit and record.forfeit.kind == "unplayed":
        lines.append(quoted(fault_text(record.forfeit, AUTHOR), "  "))
    elif others := [game for game in same_deals if game != record.id]:
        games = "Games {} have" if len(others) > 1 else "Game {} has"
        lines.append(f"{games.format(listing(others))} the same deals, with the teams moved round.")
    return "\n".join(lines)


def _length(record: GameRecord) -> str:
    if not record.forfeit:
        return count(record.hands, "hand")
    if record.forfeit.kind == "unplayed":
        return "not played"
    return f"forfeited in hand {record.forfeit.hand or record.hands + 1}"


def logs_text(record: GameRecord, bots: Sequence[str], only_seat: int | None) -> str:
    parts = [
        f"{bold(f'Log of {seat_labels(bots)[seat]}')}\n{quoted(trail.log)}"
        for seat, trail in sorted(record.trails.items())
        if trail.log and only_seat in (None, seat)
    ]
    return "\n\n".join(parts) or "Nothing was logged."


class Transcript:
    """A stored game as text. With `only_seat`, the other seats' notes are left out."""

    def __init__(
        self,
        terms: Terms,
        record: GameRecord,
        only_seat: int | None,
        judged: Mapping[int, Judgement],
    ) -> None:
        self._terms, self._record, self._only_seat = terms, record, only_seat
        self._judged = judged
        self._bots = record.key.seats(terms.layout)
        self._seats = seat_labels(self._bots)
        self._teams = team_names(record)

    def hands(self, only: int | None = None, last_trick: int | None = None) -> list[str]:
        replay = Replay(self._terms, self._record)
        texts = []
        for hand, decisions in groupby(replay.decisions(), lambda decision: decision.state):
            if only not in (None, hand.hand_number):
                continue
            remarks: dict[str, list[str]] = defaultdict(list)
            said = [(row_for(decision.request), hand.seat, decision) for decision in decisions]
            # Remarks go in the order of the columns, except that a forfeit comes last.
            said.sort(key=lambda item: (item[2].move is None, item[1]))
            for row, seat, decision in said:
                remarks[row] += self._remarks(seat, decision)
            texts.append("\n".join(self._hand(hand, remarks, last_trick)))
        if only and not texts:
            last = replay.game.state.hand_number
            raise InputError(f"Game {self._record.id} has no hand {only}: it ended in hand {last}.")
        return texts

    def _remarks(self, seat: int, decision: Decision) -> Iterator[str]:
        indent = " " * (2 + _COLUMN)
        if decision.note and self._only_seat in (None, seat):
            yield indent + faint(f"{self._seats[seat]}: {one_line(decision.note)}")
        if decision.values and self._only_seat in (None, seat):
            values = values_text(decision.values, _VALUES_SHOWN)
            yield indent + faint(f"{self._seats[seat]} values ") + with_cards_drawn(values)
        if (judged := self._judged.get(decision.number)) and judged.proof:
            mistake = with_cards_drawn(verdict_text(judged))
            yield f"{indent}{bold('?')} {self._seats[seat]}: {mistake}"
        if decision.fault:
            sequel = "forfeits the game" if decision.move is None else "the referee moved for it"
            yield indent + bold(f"Fault ({decision.fault.kind}): {sequel}")
            yield quoted(fault_text(decision.fault, AUTHOR), indent + "  ")

    def _hand(self, hand: State, remarks: dict[str, list[str]], last: int | None) -> Iterator[str]:
        seats = range(len(self._seats))
        yield bold(f"Hand {hand.hand_number}") + f", dealt by {self._seats[hand.dealer]}"
        holdings = [holding_text(cards) for cards in hand.dealt]
        width = max(map(visible_width, holdings))
        for seat, holding in enumerate(holdings):
            yield _row(f"seat {seat}", [f"{padded(holding, width)}  {one_line(self._bots[seat])}"])
        legend = "> led, * won" + (", (discarded)" if hand.stock else "")
        yield faint(_row("", [*(f" seat {seat}" for seat in seats), legend]))

        rows = dict(_draw_rows(hand))
        rows["bid"] = [f" {bid_text(seat, hand.bids, hand.blind)}" for seat in seats]
        for number in range(max((size for _, size in hand.passers), default=0)):
            passed = ("".join(map(card_text, cards[number : number + 1])) for cards in hand.passed)
            rows[f"pass {number + 1}"] = [f" {card}" for card in passed]
        tricks: list[Mapping[str, Any]] = [
            *hand.tricks,
            {"leader": hand.leader, "cards": hand.trick},
        ]
        for number, trick in enumerate(tricks[:last], 1):
            rows[f"trick {number}"] = _trick_cells(trick, len(seats))
        for title, cells in rows.items():
            if "".join(cells).strip() or remarks[title]:
                yield _row(title, cells)
                yield from remarks[title]
        if hand.is_over and (last is None or last >= len(hand.tricks)):
            yield _row("taken", [f" {taken}" for taken in hand.taken])
            yield from self._scoring(hand)

    def _scoring(self, hand: State) -> Iterator[str]:
        points = (f"{name} {hand.result[team].points:+d}" for team, name in enumerate(self._teams))
        bags = hand.bags if self._terms.rules.bag_limit else []
        yield _row("points", [", ".join(points)])
        for name, reasons in zip(self._teams, reasons_in(hand), strict=True):
            yield _row("", [faint(f"{name}: {reasons}")])
        yield _row("score", [score_text(self._teams, hand.scores, bags)])


def _row(title: str, cells: Sequence[str]) -> str:
    return "  " + "".join(padded(cell, _COLUMN) for cell in (title, *cells)).rstrip()


def _trick_cells(trick: Mapping[str, Any], players: int) -> list[str]:
    cells = [""] * players
    for turn, card in enumerate(trick["cards"]):
        seat = (trick["leader"] + turn) % players
        star = "*" if seat == trick.get("winner") else ""
        cells[seat] = (" " if turn else ">") + card_text(card) + star
    return cells


def _draw_rows(hand: State) -> Iterator[tuple[str, list[str]]]:
    """Yield the rows of a two-player draw, after a row for any blind bid.

    Each cell has the top card and the next, with the discarded one in brackets.
    """
    if not hand.stock:
        return
    yield "blind", [" blind nil" if seat in hand.blind else "" for seat in range(2)]
    stock, choices = hand.stock, hand.draws
    for number in range(hand.rules.layout.cards_each):
        cells = ["", ""]
        for turn in range(2 * number, min(2 * number + 2, len(choices))):
            top, under = map(card_text, stock[2 * turn : 2 * turn + 2])
            pair = f" {top} ({under})" if choices[turn] == "keep" else f"({top}) {under}"
            cells[(hand.dealer + 1 + turn) % 2] = pair
        yield f"draw {number + 1}", cells
