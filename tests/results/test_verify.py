import copy
import json
import sqlite3
from contextlib import closing

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from arena.records.terms import Clock, Terms
from arena.results.exports.writer import exported_game
from arena.results.store.reader import open_results
from arena.results.verify import Verification
from arena.spades.rules import CLASSIC
from arena.views.faults import detail_of
from tests.games import any_rules, record_of
from tests.support import wayward

pytestmark = pytest.mark.smoke


def problems(path, seed=None):
    return list(Verification(path, seed).problems())


def alter(path, statement, *parameters):
    with closing(sqlite3.connect(path)) as database, database:
        assert database.execute(statement, parameters).rowcount


def export_file(folder, line):
    (folder / "games.jsonl").write_bytes(msgspec.json.encode(line))
    return folder / "games.jsonl"


@pytest.mark.slow
@settings(max_examples=60)
@given(any_rules, st.integers(0, 5), st.data())
def test_every_game_is_accepted_and_rejected_once_altered(save, tmp_path, rules, number, data):
    terms = Terms(rules, Clock(), "test")
    record = record_of(terms, set_number=number, rotation=number % 2, seed=number)
    path = save(terms, [record])
    assert problems(path) == []
    with open_results(path) as results:
        assert results.record(1) == record
    export = export_file(tmp_path, exported_game(terms, record, detail_of))
    assert problems(export) == problems(export, "test") == []
    assert problems(export, "another seed")

    moves = bytearray(record.moves)
    moves[data.draw(st.integers(0, len(moves) - 1))] ^= data.draw(st.integers(1, 255))
    alter(path, "UPDATE plays SET moves = ?", bytes(moves))
    assert problems(path)


@pytest.mark.parametrize(
    "forge",
    [
        lambda record: replace(record, scores=[record.scores[0] + 1, record.scores[1]]),
        lambda record: replace(record, places=record.places[::-1]),
        lambda record: replace(record, end="mercy"),
        lambda record: replace(record, moves=record.moves[:-1]),
        lambda record: replace(record, moves=record.moves + b"\0"),
        lambda record: replace(record, key=replace(record.key, set_number=4)),
        lambda record: replace(record, tallies=record.tallies[::-1]),
    ],
)
def test_a_forgery_with_a_good_checksum_fails_the_replay(save, forge):
    terms = Terms(CLASSIC.replace(max_hands=2), Clock(), "test")
    assert len(problems(save(terms, [forge(record_of(terms))]))) == 1


@pytest.mark.parametrize(
    "forge",
    [
        lambda line: line["scores"].reverse(),
        lambda line: line["places"].reverse(),
        lambda line: line["hands"].pop(),
        lambda line: line["hands"].append(line["hands"][0]),
        lambda line: line["hands"][0]["plays"].reverse(),
        lambda line: line["hands"][0]["plays"].append("AS"),
        lambda line: line["hands"][1]["deal"].reverse(),
        lambda line: line["hands"][1]["points"].reverse(),
        lambda line: line["hands"][1]["bids"].pop(),
        lambda line: line.update(teams=["a", "z"]),
    ],
)
def test_an_altered_export_is_rejected(tmp_path, forge):
    terms = Terms(CLASSIC.replace(max_hands=2), Clock(), "test")
    line = copy.deepcopy(exported_game(terms, record_of(terms), detail_of, reveal=True))
    assert not problems(export_file(tmp_path, line))
    forge(line)
    assert problems(export_file(tmp_path, line))


@pytest.mark.slow
def test_the_command_accepts_forfeits_and_names_an_altered_game(arena):
    games = arena.play([wayward("exits_at_trick", 5), "greedy", "random"])
    assert "Verified 6 games" in arena("verify").stdout
    assert "seed" not in games[0]
    arena.write("plain.jsonl", "\n".join(map(json.dumps, games)))
    assert "not checked" in arena("verify", "plain.jsonl").stdout
    arena.write("cut.jsonl", "\n".join(map(json.dumps, games[1:])))
    assert "3 pairings, with 1 to 2 games each" in arena("verify", "cut.jsonl").stdout
    arena.write("revealed.jsonl", arena("export", "--reveal").stdout)
    assert "follow from the seed" in arena("verify", "revealed.jsonl").stdout

    alter(arena.folder / "results/t.db", "UPDATE games SET result = '11' WHERE id = 3")
    assert "Game 3 is damaged" in arena("verify", status=1).stdout
