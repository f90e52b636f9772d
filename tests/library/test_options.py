"""Advice names a command's flags or a call's arguments, and no other words are ever changed."""

import pickle

import msgspec
import pytest

from arena import InputError, compare, run
from arena.options import Message, Option, Parts, for_a_caller, message_of
from arena.text import printable

QUICK = {"max_hands": 1, "games": 2, "seed": "test", "sandbox": "off", "move_ms": 30_000}
ADVICE = Message("Use --fresh: ", Message("add ", Option("skip_broken")), ".")


def first(request, rules):
    return request["legal"][0]


@pytest.mark.parametrize(
    ("option", "flag", "argument"),
    [
        (Option("no_clock"), "--no-clock", "no_clock=True"),
        (Option("sandbox", "off"), "--sandbox off", 'sandbox="off"'),
        (Option("out", None), "--out", "out="),
    ],
)
def test_an_option_has_two_spellings(option, flag, argument):
    assert (Message(option), for_a_caller(Message(option))) == (flag, argument)


def test_options_survive_being_sent():
    error = pickle.loads(pickle.dumps(InputError("It failed.", ADVICE)))
    assert for_a_caller(message_of(error)) == "It failed. Use --fresh: add skip_broken=True."
    parts = msgspec.msgpack.decode(msgspec.msgpack.encode(ADVICE.parts), type=Parts)
    assert for_a_caller(Message(*parts)) == "Use --fresh: add skip_broken=True."


def test_what_is_stored_is_the_command_lines_text():
    for text in (printable(ADVICE), str(InputError(ADVICE))):
        assert msgspec.json.encode(text) == b'"Use --fresh: add --skip-broken."'


def test_a_bots_name_is_not_taken_for_advice(tmp_path):
    (broken := tmp_path / "empty").mkdir()
    with pytest.raises(InputError) as raised:
        run({"use --fresh": broken, "a": first, "b": first}, **QUICK)
    assert str(raised.value).startswith("use --fresh (")
    assert str(raised.value).endswith("\nAdd skip_broken=True to play without them.")
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)


def test_an_option_among_several_differences_is_an_argument(tmp_path):
    run([first, first], out=tmp_path / "a.db", no_clock=True, **QUICK)
    with pytest.raises(InputError, match=r"off \(no_clock=True\) and the seed is not the same\."):
        run([first, first], out=tmp_path / "a.db", **QUICK | {"seed": "another"})


def test_an_option_with_a_value_is_an_argument():
    with pytest.raises(InputError, match='Use by="games"'):
        compare(first, first, by="hands", time_limit_s=60, **QUICK)


def test_a_warning_names_an_argument(monkeypatch, caplog):
    monkeypatch.setattr("arena.bots.sandbox.confined.why_unavailable", lambda: "use --out.")
    run([first, "random"], **QUICK | {"sandbox": "auto"})
    assert 'use --out. For bots that you trust, sandbox="off" silences this.' in caplog.text
