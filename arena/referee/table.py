"""One game between players. It knows no phase of Spades and no table size."""

from collections.abc import Sequence

import msgspec
import trio

from arena.records.key import GameKey
from arena.records.moves import MOVE_CODES
from arena.records.record import Fault, GameRecord
from arena.records.tally import Tally, add_hand
from arena.referee.player import BotFault, Player
from arena.spades.dealing import Deals
from arena.spades.decisions import trick_number
from arena.spades.game import Game
from protocol.messages import Request, Rules


async def play_game(
    game_id: int,
    key: GameKey,
    rules: Rules,
    deals: Deals,
    players: Sequence[Player],
    faults_allowed: int = 0,
    sandboxed: bool = False,
) -> GameRecord:
    game = Game(rules, deals, lambda: sum(player.thinking_s for player in players))
    moves = bytearray()
    faults: list[Fault] = []
    tallies = [Tally() for _ in players]
    for seat, player in enumerate(players):
        player.tell(game.opening(seat))

    while not game.ending:
        hand = game.hand
        notices = None
        while not notices:
            request = game.decision()
            try:
                move = await players[request.seat].ask(request)
            except BotFault as fault:
                faults.append(_record(fault, players[request.seat].name, request, len(moves)))
                if sum(each.seat == request.seat for each in faults) > faults_allowed:
                    notices = game.forfeit(request.seat)
                    break
                move = game.default_move()
            moves.append(MOVE_CODES[move])
            notices = game.apply(move)

        if hand.result:
            add_hand(tallies, hand)
        for notice in notices:
            for player in players:
                player.tell(notice)
        await trio.lowlevel.checkpoint()

    reports = [player.report() for player in players]
    return GameRecord(
        id=game_id,
        key=key,
        moves=bytes(moves),
        hands=game.finished_hands,
        scores=game.ending.scores,
        places=game.ending.places,
        end=game.ending.end,
        sandboxed=sandboxed,
        tallies=tallies,
        timings=[timing for timing, _ in reports],
        trails={seat: trail for seat, (_, trail) in enumerate(reports) if trail},
        faults=faults,
    )


def _record(fault: BotFault, name: str, due: Request, moves: int) -> Fault:
    """`due` is the decision that the game was waiting for, even if the fault was at `hello`."""
    return Fault(
        seat=due.seat,
        bot=name,
        kind=fault.kind,
        hand=due.hand_number,
        trick=trick_number(due),
        request=msgspec.to_builtins(fault.request),
        reply=fault.reply,
        detail=f"{name} (seat {due.seat}) {fault.problem}",
        after_moves=moves,
    )
