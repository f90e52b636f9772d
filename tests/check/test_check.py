import csv
import io
import json
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest
from msgspec.structs import replace

from arena.bots.sandbox.limits import Limits
from arena.bots.source.entry import Entry
from arena.check.examination import check_bot
from arena.records.terms import Clock
from arena.spades.rules import CLASSIC
from arena.views.check import worded
from arena.views.faults import AUTHOR
from tests.support import BOTS, ROOT, wait_until

SLACK = Clock(move_ms=30_000, startup_ms=60_000)
# For bots that never answer, so that a busy machine can't change the outcome.
BRISK = replace(SLACK, move_ms=1000, bank_ms=0)


def check(program, *args, clock=SLACK, **rules):
    entry = Entry("suspect", BOTS / f"{program}.py", args=args)
    return check_bot(entry, CLASSIC.replace(**rules), clock, Limits(sandbox="off"), [], print)


def failure(report):
    (step,) = [step for step in worded(report, AUTHOR).steps if step.status == "failed"]
    assert not report.passed
    return step


@pytest.mark.parametrize(
    ("bot", "step", "words"),
    [
        (("wayward", "exits", "hello"), "starts", "giving up"),
        (("wayward", "says", "hello", '{"id":0,"move":"hi"}'), "answers hello", '"ready"'),
        (("wayward", "says", "bid", '{"id":ID,"move":"3"}'), "bids", "not in quotes"),
        (("wayward", "says", "bid", "{'id': ID, 'move': 3}"), "bids", "double quotes"),
        (("wayward", "exits", "bid"), "bids", "status 3"),
        (("wayward", "prints_endlessly", "x"), "bids", "64 KiB"),
        (("wayward", "revokes"), "follows suit", "were led and it holds"),
        (("wayward", "says", "play", '{"id":ID,"move":"LOWER"}'), "follows suit", "is spelt"),
        (("flawed", "leads_spades_early"), "leads", "no spade has been played"),
        (("flawed", "never_breaks_spades"), "leads when it holds only spades", "StopIteration"),
        (("flawed", "lasts_one_game"), "plays several games", "still full"),
        (("flawed", "refuses_unknown_messages"), "ignores unknown messages and fields", "what is"),
        (("flawed", "refuses_unknown_fields"), "ignores unknown messages and fields", "two fields"),
    ],
    ids=lambda value: "-".join(value[1:3]) if isinstance(value, tuple) else "",
)
def test_misbehaving_bot_fails_at_the_right_step(bot, step, words):
    failed = failure(check(*bot))
    assert failed.name == step
    assert words in failed.detail
    log_says_all = bot[1] in ("exits", "never_breaks_spades", "lasts_one_game")
    assert ("Its log ends" if log_says_all else "Likely fix: ") in failed.detail


def test_bot_that_never_exits_fails(monkeypatch):
    monkeypatch.setattr("arena.check.steps.EXIT_PATIENCE_S", 1)
    failed = failure(check("wayward", "will_not_leave"))
    assert failed.name == "exits at end of input" and "kept running" in failed.detail


def test_bot_that_is_slow_to_exit_passes_with_a_warning(arena):
    bot = (ROOT / "sample_bots/random/bot.py").read_text()
    arena.write("slow.py", f"import atexit, time\natexit.register(time.sleep, 1.5)\n{bot}")
    report = arena.json("check", "slow.py", "--sandbox", "off", "--no-clock")
    assert report["passed"] and "s to exit" in report["steps"][-1]["warning"]


def test_several_bots_are_each_checked_and_say_what_runs(arena):
    arena.write("bad.py", "1 / 0")
    words = ("check", "bad.py", "absent.rb", "marks.csv", "--sandbox", "off")
    arena.write("absent.rb", ""), arena.write("marks.csv", "")
    done = arena(*words, status=1)
    shown = done.stdout
    assert "These are not bots, so they are left out: marks.csv" in done.stderr
    assert "runs python -P ./bad.py" in shown
    assert shown.endswith("0 of 2 bots passed. Failed: bad and absent.\n")
    lines = arena(*words, "--format", "json", status=1).stdout.splitlines()
    assert [json.loads(line)["bot"] for line in lines] == ["bad", "absent"]


@pytest.mark.parametrize(
    ("bot", "rules", "step"),
    [
        (("wayward", "sleeps", "play", "300"), {}, "keeps time"),
        (("wayward", "says", "bid", "3"), {}, "bids"),
        (("flawed", "knows_only_the_usual"), {"players": 2}, "draws"),
        (("flawed", "knows_only_the_usual"), {"blind_nil": 200}, "chooses whether to bid blind"),
    ],
)
def test_silence_is_blamed_on_slowness_only_if_the_bot_was_not_at_a_loss(bot, rules, step):
    assert failure(check(*bot, clock=BRISK, **rules)).name == step


def test_bot_that_forgets_to_flush_starts_but_does_not_answer_hello():
    report = check("wayward", "forgets_to_flush", "hello", clock=replace(SLACK, startup_ms=300))
    assert [step.status for step in report.steps[:4]] == ["passed", "passed", "failed", "skipped"]
    assert "flush" in failure(report).detail


def test_bot_whose_bank_would_not_last_a_whole_game_fails_to_keep_time(monkeypatch):
    monkeypatch.setattr("arena.check.trials._THINKING_S", 1e-9)  # every short game is one hand
    report = check("flawed", "overruns", clock=replace(SLACK, move_ms=1, bank_ms=600))
    assert failure(report).name == "keeps time"


def test_failure_quotes_the_request_and_the_reply():
    lines = failure(check("wayward", "revokes")).detail.splitlines()
    request, reply = (json.loads(line[3:]) for line in lines if line[:2] in (">>", "<<"))
    assert reply["id"] == request["id"]
    assert reply["move"] in set(request["hand"]) - set(request["legal"])


@pytest.mark.parametrize("players", [2, 3, 6, 8])
def test_forced_spade_lead_comes_up_at_every_table_size(players):
    failed = failure(check("flawed", "never_breaks_spades", players=players))
    assert failed.name == "leads when it holds only spades"


@pytest.mark.parametrize(
    "habit", [("chatters",), ("replies_oddly", "twice"), ("exits", "game_end", "0")]
)
def test_habit_that_the_protocol_allows_passes_every_step(habit):
    report = check("wayward", *habit, blind_nil=200, target=None, mercy=-50, max_hands=2)
    assert {step.status for step in report.steps} == {"passed"}


def test_check_works_outside_the_main_thread():
    with ThreadPoolExecutor() as pool:
        assert pool.submit(check, "wayward", "none").result().passed


def test_failed_build_fails_the_first_step_and_skips_the_rest(arena):
    arena.write("mine/bot.toml", 'build = ["sh", "-c", "echo no good; exit 2"]\ncommand = "./x"')
    report = json.loads(arena("check", "mine", "--format", "json", status=1).stdout)
    first, *rest = report["steps"]
    assert (report["passed"], first["name"], first["status"]) == (False, "builds", "failed")
    assert "no good" in first["detail"]
    assert {step["status"] for step in rest} == {"skipped"}


def test_missing_bot_is_wrong_input_and_not_a_failed_check(arena):
    assert "Did you mean `greedy`?" in arena.refuses("check", "gredy")


def test_check_takes_a_tournaments_rules_and_clock_but_not_its_seed(arena):
    def traced(seed):
        file = arena.tournament([], seed=seed, rules={"players": 2}, clock={"move_ms": 43_210})
        return arena("check", "greedy", "--for", file, "--trace", "--format", "csv")

    one, other = traced("one"), traced("other")
    assert ["draws", "passed"] in [row[:2] for row in csv.reader(io.StringIO(one.stdout))]
    assert '"time_ms":43210' in one.stderr
    assert one.stderr.splitlines()[:40] == other.stderr.splitlines()[:40]


def test_escapes_in_a_failing_bots_log_stay_text(arena):
    arena.write("loud.py", r"import sys; sys.exit('\x1b[2Jgone')")
    shown = arena("check", "loud.py", "--sandbox", "off", status=1).stdout
    assert r"\x1b[2Jgone" in shown
    assert "\x1b" not in shown


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_interrupted_check_leaves_no_process_behind(arena, number):
    arena.write(
        "stuck.py",
        "import subprocess, time\nsubprocess.Popen(['sleep', '300'], start_new_session=True)\n"
        f"open({str(arena.folder / 'up')!r}, 'w').close()\ntime.sleep(300)",
    )
    process = arena.start("check", "stuck.py", "--sandbox", "off", "--no-clock")
    wait_until((arena.folder / "up").exists)
    process.send_signal(number)
    assert "Traceback" not in process.communicate()[1]
    assert process.returncode == 130
    assert arena.processes() == {}
