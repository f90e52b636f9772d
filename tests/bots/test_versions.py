"""The code and the data that play are the ones that were entered, and a change to them shows."""

import sqlite3
import sys
from contextlib import closing

import pytest

from arena.bots.bot import admit
from arena.bots.source.entry import Entry
from arena.bots.source.fingerprint import of_bot
from arena.results.store.reader import open_results
from tests.bots.source.packing import PYTHON
from tests.support import needs_sandbox


def logs(arena):
    """The first line that each bot logged."""
    with open_results(arena.folder / "results/t.db") as results:
        return {
            record.key.seats(results.terms.layout)[seat]: trail.log.partition("\n")[0]
            for record in results.records()
            for seat, trail in record.trails.items()
        }


@pytest.mark.parametrize("sandbox", ["auto", "off"])
def test_one_folder_under_two_environments_is_built_twice(arena, sandbox):
    arena.write("mine/bot.py", f"import sys\nsys.stderr.write(open('built').read())\n{PYTHON}")
    build = '["sh", "-c", "echo $DEPTH > built"]'
    arena.write("mine/bot.toml", f'command = "{sys.executable} bot.py"\nbuild = {build}')
    bots = [{"name": f"d{depth}", "path": "mine", "env": {"DEPTH": depth}} for depth in "12"]
    arena.play(bots, limits={"sandbox": sandbox})
    assert logs(arena) == {"d1": "1", "d2": "2"}


def test_changed_weights_are_played_again_and_every_run_says_what_it_kept(arena):
    weights = arena.write("weights.txt", "light")
    arena.write("mine.py", PYTHON)
    file = arena.tournament([{"path": "mine.py", "args": [str(weights)]}, "greedy", "random"])
    assert "Played 6 games, and kept 0 " in arena("run", file).stderr
    assert "Played 0 games, and kept 6 " in arena("run", file).stderr
    weights.write_text("heavy")
    assert "Played 4 games, and kept 2 " in arena("run", file).stderr


@pytest.mark.parametrize("in_place", [False, True], ids=["path", "command"])
@pytest.mark.parametrize(
    ("args", "env", "outputs", "counts"),
    [
        (["{}/model/net.bin"], {}, [], True),
        (["--out={}/model/net.bin"], {}, [], True),
        (["--log-dir", "{}/model"], {}, [], True),
        ([], {"LOG_PRIORS": "{}/model/net.bin"}, [], True),
        ([], {"PATH": "/usr/bin:{}/model"}, [], True),
        (["--weights", "{}/model/net.bin"], {}, ["model/net.bin"], False),
        ([], {"WEIGHTS": "{}/model/net.bin"}, ["model"], False),
        (["--model", "{}/model"], {}, ["model/net.bin"], False),
    ],
)
def test_a_file_that_it_is_given_counts_unless_it_is_a_declared_output(
    arena, in_place, args, env, outputs, counts
):
    def fingerprint(content):
        if content is not None:
            arena.write("model/net.bin", content)
        bot = admit(entry)
        assert bot.fingerprint == of_bot(bot.program, entry, list(bot.inputs.values()))
        return bot.fingerprint

    (arena.folder / "model").mkdir()
    bot = arena.write("mine/bot.py", PYTHON)
    entry = Entry(
        "mine",
        **{"command": ("python3", "bot.py"), "base": bot.parent} if in_place else {"path": bot},
        args=tuple(word.format(arena.folder) for word in args),
        env={key: value.format(arena.folder) for key, value in env.items()},
        outputs=tuple(arena.folder / each for each in outputs),
    )
    assert len(set(map(fingerprint, [None, "", "light", "heavy"]))) == (4 if counts else 1)


USES_ITS_FOLDER = """
import logging, os, sqlite3, sys
assert not os.path.exists("bot.log")
logging.basicConfig(filename="bot.log", level="INFO")
os.makedirs("cache/deep")
open("data/seen.txt", "a").close()
with sqlite3.connect("book.db") as book:
    book.execute("INSERT INTO openings VALUES ('KS')")
with sqlite3.connect("data/large.db") as large:
    counts = [each.execute("SELECT count(*) FROM openings").fetchone()[0] for each in (book, large)]
print(counts, file=sys.stderr)
"""


def test_a_bot_writes_in_its_folder_and_opens_its_databases_and_no_other_process_sees_it(arena):
    needs_sandbox()
    arena.write("mine/main.py", USES_ITS_FOLDER + PYTHON), arena.write("mine/data/seen.txt", "")
    for name, size in (("book.db", 1), ("data/large.db", 20 * 2**20)):
        with closing(sqlite3.connect(arena.folder / "mine" / name)) as book, book:
            book.execute("CREATE TABLE openings AS SELECT zeroblob(?) AS card", [size])
    games = arena.play(["mine", "greedy"], limits={"sandbox": "required"})
    assert [game["faults"] for game in games] == [[], []]
    assert logs(arena) == {"mine": "[2, 1]"}
    assert not (arena.folder / "mine/bot.log").exists()
