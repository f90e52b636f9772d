"""A fault is worded for its reader."""

import re
from typing import get_args

import click
import pytest

from arena.check import steps
from arena.cli.main import arena as commands
from arena.errors import InputError
from arena.records.fault import Cause, Facts, Fault
from arena.views.check import likely_fix
from arena.views.faults import AFAR, AUTHOR, ORGANISER, error_text, fault_text
from arena.views.privacy import PUBLIC, Reader
from tests.games import asked, new_game
from tests.support import needs, needs_sandbox

pytestmark = pytest.mark.quick

BID = asked(new_game()) | {"id": 1}
CONTESTANT = Reader(own="mine")
FLAG = re.compile(r"--[a-z-]+")


def fault(kind, cause, reply=None, request=BID, log="", **facts):
    where = {"seat": 1, "bot": "mine", "hand": 1, "request": request}
    return Fault(**where, kind=kind, cause=cause, reply=reply, log=log, facts=Facts(**facts))


def flags_of(name):
    command = commands.get_command(click.Context(commands), name)
    return {flag for parameter in command.params for flag in parameter.opts}


def card_request():
    game = new_game(3, [["2C", "3H", "AS"] + ["2S"] * 10] + [["4C"] * 13] * 3)
    for _ in range(4):
        game.apply(1)
    return asked(game)


def test_every_cause_has_words_of_its_own_and_the_public_sees_nothing_that_the_bot_printed():
    texts = set()
    for cause in get_args(Cause):
        request, status = None if cause == "benched" else BID, 3 if cause == "exited" else None
        each = fault("crash", cause, "SECRET", request, "SECRET", status=status, detail="SECRET")
        texts.add(fault_text(each, CONTESTANT))
        assert "SECRET" in fault_text(each, CONTESTANT)
        assert "SECRET" not in fault_text(each, PUBLIC) + fault_text(each, Reader(own="rival"))
    assert len(texts) == len(get_args(Cause))


def test_the_public_is_told_an_illegal_move_only_if_it_is_a_real_one():
    real = fault("illegal", "illegal_move", "SECRET", card_request(), "SECRET", move='"AS"')
    assert "played AS" in fault_text(real, PUBLIC) and "SECRET" not in fault_text(real, PUBLIC)
    invented = fault("illegal", "illegal_move", "SECRET", move='"SECRET"')
    assert fault_text(invented, PUBLIC) == "mine (seat 1) made an illegal move in hand 1."


@pytest.mark.parametrize(
    ("each", "words"),
    [
        (fault("illegal", "illegal_move", move='"3"'), "not in quotes"),
        (fault("illegal", "illegal_move", move="14"), "from 0 to 13"),
        (fault("illegal", "illegal_move", move='"' + "x" * 56 + "..."), "whole number"),
        (fault("illegal", "illegal_move", None, card_request(), move='"3h"'), 'spelt "3H"'),
        (fault("illegal", "illegal_move", None, card_request(), move="[]"), "a card is text"),
        (fault("illegal", "illegal_move", None, card_request(), move='"AS"'), "played AS"),
        (fault("illegal", "illegal_move", None, card_request(), move='"KD"'), "no such card"),
        (fault("illegal", "illegal_move", '{"id": 1, "move": null}', move="null"), "`return`"),
        (fault("timeout", "no_reply", '{"id":1}'), "`return`"),
        (fault("malformed", "no_move", '{"id":1,"note":"my move"}'), "`return`"),
        (fault("malformed", "not_json", "{'id': 1, 'move': 3}"), "double quotes"),
        (fault("malformed", "no_id", '{"move":3}'), '{"id":1,"move":0}'),
        (fault("timeout", "no_reply", "QS"), '{"id":1,"move":0}'),
        (fault("timeout", "no_reply", 'loading{"id": 1, "move": 3}'), "in front of the reply"),
        (fault("timeout", "silent"), "flush"),
        (fault("crash", "exited", status=-11), "SIGSEGV"),
        (fault("crash", "exited", status=0), "keep reading"),
        (fault("memory", "over_memory", used_mb=1200, limit_mb=1024), "1,200 MB"),
        (fault("memory", "exited", status=1, limit_mb=1024), "out of memory"),
    ],
)
def test_the_words_fit_the_facts(each, words):
    assert words in fault_text(each, CONTESTANT)


def test_no_fix_is_offered_where_the_log_says_it_all():
    assert likely_fix(steps.GAMES, fault("crash", "exited", log="oops", status=1), AUTHOR) == ""


@pytest.mark.parametrize(
    ("step", "each", "words"),
    [
        ("bids", fault("illegal", "illegal_move", '{"id":1,"move":14}', move="14"), "Bid a number"),
        ("draws", fault("timeout", "silent"), "Answer each `draw`"),
        (steps.TIME, fault("timeout", "silent"), "`bank_ms`"),
        (steps.GAMES, fault("crash", "exited", status=1), "by hand"),
    ],
)
def test_the_checks_likely_fix_follows_the_fault(step, each, words):
    assert words in likely_fix(step, each, AUTHOR)


def test_a_new_projects_hello_world_is_not_taken_for_an_error_or_for_the_sandboxs_doing():
    hello = {"type": "hello", "id": 0, "legal": ["ready"]}
    each = fault("startup", "exited", "Hi, PyCharm", hello, "Hi, PyCharm", status=0, sandboxed=True)
    fix = likely_fix(steps.HELLO, each, AUTHOR)
    assert "`arena new`" in fix
    assert not re.search("error|sandbox", fix)


@pytest.mark.parametrize(
    ("log", "may_be_the_sandbox"),
    [
        ("    def bid(request)\n                    ^\nSyntaxError: expected ':'", False),
        ("IndentationError: unexpected indent", False),
        ("NameError: name 'rnu' is not defined", False),
        ("ReferenceError: rnu is not defined\n    at Object.<anonymous> (bot.js:3:1)", False),
        ("socket.gaierror: [Errno -3] Temporary failure in name resolution", True),
    ],
)
def test_a_mistake_in_the_code_is_not_put_down_to_the_sandbox(log, may_be_the_sandbox):
    failed = fault("startup", "exited", log=log, status=1, sandboxed=True)
    assert ("sandbox" in fault_text(failed, AUTHOR)) == may_be_the_sandbox


def test_a_reader_is_told_only_of_flags_that_their_command_has():
    confined = fault("startup", "exited", log="oops", status=1, lacks_file=True, sandboxed=True)
    told = {
        reader: set(FLAG.findall(fault_text(confined, reader)))
        for reader in (CONTESTANT, AFAR, AUTHOR, ORGANISER)
    }
    assert told[CONTESTANT] == told[AFAR] == set() != told[AUTHOR]
    assert all(told[AUTHOR] <= flags_of(name) for name in ("check", "play", "replay", "compare"))
    assert told[AUTHOR] < told[ORGANISER] <= flags_of("run")


def test_only_someone_at_the_machine_is_told_to_install_a_tool():
    error = InputError("`rustc` is not on PATH.", "Install Rust.")
    assert "Install" in error_text(error, AUTHOR) and "Install" not in error_text(error, CONTESTANT)


@pytest.mark.parametrize(
    ("file", "code", "manifest"),
    [
        ("bot.py", "import absent_solver", "requirements.txt"),
        ("bot.js", "require('absent_solver')", "package.json"),
        ("bot.mjs", "import 'absent_solver'", "package.json"),
    ],
)
def test_a_missing_package_is_named_first_with_where_to_list_it(arena, file, code, manifest):
    needs_sandbox(), needs("node")
    arena.write(f"mine/{file}", code)
    said = arena("check", "mine", "--sandbox", "required", status=1).stdout
    assert "mine could not import `absent_solver`" in said
    assert f"list it in {manifest}" in said and not FLAG.search(said)


def test_only_a_reader_who_can_raise_the_start_up_clock_is_told_of_it():
    slow = fault("startup", "silent", limit_ms=10_000)
    assert "`startup_ms`" in fault_text(slow, AUTHOR)
    assert "`startup_ms`" not in fault_text(slow, CONTESTANT)
