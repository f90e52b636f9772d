"""A game as rows of the results file, and back."""

import zlib
from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from arena.records.fault import Fault
from arena.records.key import GameKey, Pairing
from arena.records.record import GameRecord, Timing, Trail
from arena.records.replay import BrokenRecord
from arena.records.tally import Tally
from arena.results.outcomes import places_of, result_of
from arena.spades.layout import Layout

decode_seats = msgspec.msgpack.Decoder(tuple[list[Tally], list[Timing]]).decode
decode_scores = msgspec.json.Decoder(list[int]).decode
_decode_fault = msgspec.json.Decoder(Fault).decode
_decode_trails = msgspec.msgpack.Decoder(dict[int, Trail]).decode


class GameRow(NamedTuple):
    id: int
    pairing: int
    set_number: int
    rotation: int
    result: str
    scores: str
    ending: Any
    hands: int
    sandboxed: int


class PlayRow(NamedTuple):
    game: int
    moves: bytes
    seats: bytes
    trails: bytes | None
    checksum: int
    date: int | None


def as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def checksum(game: GameRow, moves: bytes, seats: bytes, faults: Sequence[str]) -> int:
    """Return a stored game's checksum.

    It catches a change that leaves the game legal, such as two discards swapped.
    """
    return zlib.crc32(msgspec.msgpack.encode([*game, moves, seats, *faults]))


def to_rows(
    record: GameRecord, pairing_id: int, layout: Layout
) -> tuple[GameRow, PlayRow, list[tuple[object, ...]]]:
    key, forfeit = record.key, record.forfeit
    order = key.order
    teams = [order.index(side) for side in range(len(order))]
    forfeiter = order[forfeit.seat % layout.teams] if forfeit else None
    game = GameRow(
        record.id, pairing_id, key.set_number, key.rotation,
        result_of([record.places[team] for team in teams], forfeiter),
        as_json([record.scores[team] for team in teams]),
        record.end, record.hands, int(record.sandboxed),
    )  # fmt: skip
    texts = [as_json(fault) for fault in record.faults]
    faults: list[tuple[object, ...]] = []
    for number, (fault, text) in enumerate(zip(record.faults, texts, strict=True)):
        entrant, _ = key.seating(layout)[fault.seat]
        blame = (entrant.name, entrant.revision, fault.bot, fault.kind, fault is forfeit)
        faults.append((record.id, number, *blame, text))
    seats = msgspec.msgpack.encode((record.tallies, record.timings))
    trails = msgspec.msgpack.encode(record.trails) if record.trails else None
    check = checksum(game, record.moves, seats, texts)
    play = PlayRow(record.id, record.moves, seats, trails, check, record.date)
    return game, play, faults


def fault_of(text: str, bot: str) -> Fault:
    """Decode a fault, under its bot's present name. The JSON has the name that it played under."""
    return replace(_decode_fault(text), bot=bot)


def from_rows(
    game: GameRow, play: PlayRow, faults: Sequence[tuple[str, str]], pairing: Pairing
) -> GameRecord:
    """Return the game that these rows hold. Raises BrokenRecord if they are damaged.

    `faults` holds each fault's JSON and the name of its bot.
    """
    if play.checksum != checksum(game, play.moves, play.seats, [text for text, _ in faults]):
        raise BrokenRecord(game.id, "it was changed after it was stored")
    try:
        key = GameKey(pairing, game.set_number, game.rotation)
        scores = decode_scores(game.scores)
        places = places_of(game.result)
        tallies, timings = decode_seats(play.seats)
        return GameRecord(
            id=game.id,
            key=key,
            moves=play.moves,
            hands=game.hands,
            scores=[scores[side] for side in key.order],
            places=[places[side] for side in key.order],
            end=game.ending,
            sandboxed=bool(game.sandboxed),
            tallies=tallies,
            timings=timings,
            trails=_decode_trails(play.trails) if play.trails else {},
            faults=[fault_of(text, bot) for text, bot in faults],
            date=play.date,
        )
    except (ValueError, TypeError, IndexError, msgspec.DecodeError) as error:
        raise BrokenRecord(game.id, f"it can't be read ({error})") from None
