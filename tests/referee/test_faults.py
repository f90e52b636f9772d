"""What bots do wrong, each with a real process."""

import pytest

from arena.records.replay import Replay
from tests.support import wait_until

pytestmark = pytest.mark.smoke


def fault_of(record, kind, cause):
    assert (record.end, record.places) == ("forfeit", [2, 1])
    (fault,) = record.faults
    assert (fault.seat, fault.bot, fault.kind, fault.cause) == (0, "mine", kind, cause)
    return fault


@pytest.mark.parametrize("when", ["in_turn", "out_of_turn"])
async def test_bot_that_logs_200_mb_plays_on_and_keeps_the_head_and_tail(table, when):
    record = await table("logs_200_mb", when)
    log = record.trails[0].log
    assert not record.faults
    assert log.startswith("first words") and log.endswith("last words\n") and len(log) < 20_000


@pytest.mark.parametrize(
    ("text", "cause"), [("x", "long_line"), ("NL", "much_output"), ("talk NL", "much_output")]
)
async def test_endless_output_is_a_flood(table, text, cause):
    fault_of(await table("prints_endlessly", text), "flood", cause)


async def test_bot_that_never_reads_does_not_block_the_referee(table):
    record = await table("never_reads", hands=40, faults_allowed=150, move_ms=500)
    assert ("timeout", "input_unread") in [(fault.kind, fault.cause) for fault in record.faults]


async def test_bot_that_does_not_flush_its_greeting_is_silent(table):
    fault = fault_of(await table("forgets_to_flush", "hello", startup_ms=300), "startup", "silent")
    assert (fault.facts.limit_ms, fault.request["type"], fault.reply) == (300, "hello", None)


async def test_bot_that_does_not_flush_a_move_is_silent(table):
    fault = fault_of(await table("forgets_to_flush", "bid", move_ms=100), "timeout", "silent")
    assert (fault.request["time_ms"], fault.hand, fault.trick) == (100, 1, None)


async def test_a_reply_without_its_newline_is_quoted(table):
    fault = fault_of(await table("omits_newline", move_ms=1000), "timeout", "no_newline")
    assert fault.reply == '{"id": 1, "move": 3}'


async def test_debug_text_goes_to_the_log(table):
    record = await table("chatters")
    assert not record.faults
    assert "thinking about my move" in record.trails[0].log


async def test_a_bare_move_is_quoted(table):
    fault = fault_of(await table("says", "bid", "QS", move_ms=1000), "timeout", "no_reply")
    assert fault.reply == "QS"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{'id': ID, 'move': 3}", "not_json"),
        ('{"id":ID,"move":3,"other":"NOT_UTF8"}', "not_utf8"),
        ('{"id":ID,"move":3,"note":"NOT_UTF8"}', "not_utf8"),
        ('{"move":3}', "no_id"),
        ('{"id":"ID","move":3}', "no_id"),
        ('{"id":true,"move":3}', "no_id"),
        ('{"id":99,"move":3}', "unknown_id"),
        ('{"id":ID,"my_move":3}', "no_move"),
        ('{"id":ID,"move":3\n}', "not_json"),
    ],
)
async def test_malformed_reply_is_quoted_with_its_request(table, line, cause):
    fault = fault_of(await table("says", "bid", line), "malformed", cause)
    assert fault.reply.startswith(line[:3]) and fault.request["type"] == "bid"


async def test_a_deeply_nested_move_is_a_fault(table):
    (fault,) = (await table("says", "bid", '{"id":ID,"move":DEEP}')).faults
    # From Python 3.14, only the size of the stack limits how deep JSON is read.
    assert (fault.cause, fault.facts.move) in [("too_deep", ""), ("illegal_move", "[]")]


@pytest.mark.parametrize(
    ("kind", "move"),
    [*(("bid", move) for move in ('"3"', "true", "14", "2.5", "null")),
     ("play", '"9h"'), ("play", '"10H"'), ("play", "[]"), ("hello", '"hi"')],
)  # fmt: skip
async def test_illegal_move_is_kept_as_it_was_spelt(table, kind, move):
    record = await table("says", kind, f'{{"id":ID,"move":{move}}}')
    fault = fault_of(record, "illegal", "illegal_move")
    assert (fault.facts.move, fault.request["type"]) == (move, kind)


async def test_revoke_keeps_the_request_as_it_was(table):
    fault = (await table("revokes", faults_allowed=13)).faults[0]
    request = fault.request
    assert (fault.trick, len(request["hand"])) == (len(request["tricks"]) + 1, 14 - fault.trick)
    assert fault.facts.move.strip('"') in set(request["hand"]) - set(request["legal"])


@pytest.mark.parametrize("how", ["pieces", "crlf", "bom", "spaces", "twice", "fields", "floats"])
async def test_reply_in_an_odd_form_plays_the_same_game(table, how):
    plain, odd = await table("none"), await table("replies_oddly", how)
    assert not odd.faults
    assert odd.moves == plain.moves


async def test_late_reply_is_never_taken_for_the_next(table):
    record = await table("answers_late", 1.3, faults_allowed=1, move_ms=1000)
    assert [fault.kind for fault in record.faults] == ["timeout"]
    assert record.moves == (await table("none")).moves
    assert not record.trails


async def test_hung_bot_is_restarted_when_its_timeout_is_allowed(table):
    record = await table("sleeps", "bid", 300, faults_allowed=1, move_ms=1000)
    assert ([fault.kind for fault in record.faults], record.hands) == (["timeout"], 1)
    assert next(Replay(table.terms, record).hands()).bids[0] == 1


async def test_crashed_bot_is_restarted_in_mid_hand_until_its_allowance_is_spent(table):
    record = await table("exits_at_trick", 5, hands=4, faults_allowed=2)
    assert [(fault.kind, fault.hand, fault.trick) for fault in record.faults] == [
        ("crash", hand, 5) for hand in (1, 2, 3)
    ]
    assert (record.end, record.hands) == ("forfeit", 2)


@pytest.mark.parametrize("status", [3, -11])
async def test_crash_gives_the_exit_status_and_the_end_of_the_log(table, status):
    fault = fault_of(await table("exits", "play", status, enforced=False), "crash", "exited")
    assert (fault.facts.status, fault.log) == (status, "giving up")


async def test_exit_before_hello_is_a_startup_fault(table):
    assert fault_of(await table("exits", "hello"), "startup", "exited").log == "giving up"


async def test_bot_that_closes_its_output_has_crashed(table):
    fault_of(await table("closes_output", enforced=False), "crash", "closed_output")


async def test_exit_is_seen_although_a_child_holds_the_pipe_and_the_child_is_ended(table, arena):
    fault = fault_of(await table("leaves_a_child", enforced=False), "crash", "exited")
    assert fault.facts.status == 4
    wait_until(lambda: not arena.processes())


async def test_bot_that_exits_after_each_game_is_restarted_with_no_fault(table):
    await table("exits", "game_end", 0, games=3)
    assert [(record.faults, record.hands) for record in table.records] == [([], 1)] * 3


async def test_bot_that_is_slow_to_exit_after_a_game_is_not_faulted_in_the_next(table):
    assert not (await table("saves_and_exits", 1.3, games=2, move_ms=1000)).faults


async def test_a_fault_is_the_same_whatever_the_process_played_before(table):
    await table("says", "play", "{'id': ID, 'move': 3}", games=2)
    for record in table.records:
        assert (record.faults[0].request["id"], record.faults[0].reply) == (
            2,
            "{'id': 2, 'move': 3}",
        )


async def test_bot_that_ignores_sigterm_is_killed_with_its_children(table, arena):
    assert not (await table("will_not_leave")).faults
    wait_until(lambda: not arena.processes())


async def test_slow_loading_costs_no_move_time(table):
    record = await table("sleeps", "hello", 3, move_ms=2500)
    assert not record.faults
    assert record.timings[0].worst_us < 2_500_000


async def test_time_over_the_move_comes_out_of_the_bank_which_a_new_game_refills(table):
    await table("sleeps", "play", 0.6, games=2, move_ms=100, bank_ms=60_000)
    first, second = (
        [
            step.request["bank_ms"]
            for step in Replay(table.terms, record).decisions()
            if not step.request["seat"]
        ]
        for record in table.records
    )
    # It is 500 ms over, but on a busy machine some of that may be put down to the host.
    assert first[2] <= first[1] - 250 < second[0] == 60_000


async def test_spent_bank_is_a_timeout(table):
    record = await table("sleeps", "play", 0.4, 99, move_ms=100, bank_ms=1000)
    assert 1 <= fault_of(record, "timeout", "silent").trick <= 6


async def test_with_no_clock_nothing_times_out(table):
    record = await table("sleeps", "bid", 0.2, move_ms=1, startup_ms=1, enforced=False)
    assert not record.faults
    assert {step.request["time_ms"] for step in Replay(table.terms, record).decisions()} == {1}


async def test_note_is_cut_at_200_characters(table):
    record = await table("notes", "é" * 300)
    assert record.trails[0].notes == dict.fromkeys(range(1, 15), "é" * 200)
