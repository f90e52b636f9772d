"""`arena.run`, `arena.compare` and `arena.load`."""

import asyncio
import gc
import json
import os
import pickle
import random
import signal
import tempfile
import traceback
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas
import pytest
import trio

from arena import InputError, Rules, compare, load, run, tune

pytestmark = pytest.mark.smoke

QUICK = {"max_hands": 1, "games": 4, "seed": "test", "sandbox": "off", "move_ms": 30_000}


def dicer(request, rules):
    return random.Random(request["seed"]).choice(request["legal"])


def modest(request, rules):
    return np.int64(2) if request["type"] == "bid" else request["legal"][-1]


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def moves(games):
    return [(game["seats"], game["scores"], game["hands"]) for game in games]


def test_a_function_plays_the_same_games_as_its_program_under_the_command(arena):
    arena.write(
        "dicer.py",
        "import random, arena\n"
        "def dicer(request, rules):\n"
        "    print('this is no reply')\n"
        "    return random.Random(request['seed']).choice(request['legal'])\n"
        "arena.run_bot(dicer)\n",
    )
    exported = arena.play(["dicer.py", "greedy"], games=4)
    results = run([dicer, "greedy"], **QUICK)
    assert moves(results.games()) == moves(exported)
    printed = arena.json("standings")["standings"]
    for row, fields in zip(results.standings, printed, strict=True):
        assert {key: getattr(row, key) for key in fields} == fields

    assert list(load().games()) == list(load("t").games()) == exported
    assert list(load().decisions(hidden=True)) == arena.export("--decisions", "--hidden")
    assert repr(load().standings) == arena("standings").stdout.rstrip()
    arena.write("games.jsonl", arena("export").stdout)
    assert list(load("games.jsonl").games()) == exported


def test_programs_alone_play_from_a_file_and_go_on_where_they_stopped(arena):
    file = arena.tournament(["greedy", "random"])
    first = list(run(file, out="a.db").games())
    more = run(file, out="a.db", games=4)
    assert list(more.games())[:2] == first and more.standings[0].games == 4
    assert more.path.name == "a.db"
    arena("verify", "a.db")


def test_a_changed_function_is_never_credited_with_the_old_ones_games():
    run({"mine": modest, "other": dicer}, out="a.db", **QUICK)
    with pytest.raises(InputError, match="has games of mine"):
        run({"mine": dicer, "other": dicer}, out="a.db", **QUICK)
    again = run({"mine": dicer, "other": dicer}, out="a.db", fresh=True, **QUICK)
    assert [row.margin for row in again.standings] == [0, 0]


def test_an_option_means_the_same_beside_rules_as_in_them():
    results = run([dicer, modest], rules="classic", nil=False, **QUICK)
    assert next(results.games())["rules"] == dict(Rules.preset("classic", nil=False, max_hands=1))


def test_nothing_is_printed_or_left_on_disk(tmp_path, monkeypatch, capfd, arena):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    results = run([dicer, modest], **QUICK)
    results = pickle.loads(pickle.dumps(results))
    gc.collect()
    assert (list(tmp_path.iterdir()), results.path, capfd.readouterr()) == ([], None, ("", ""))
    assert pandas.DataFrame(results.games()).shape[0] == 4
    assert pandas.DataFrame(results.decisions()).shape[0] == 4 * 56
    assert list(pandas.DataFrame(results.standings)["name"]) == ["modest", "dicer"]
    assert results.crosstable["modest"]["dicer"]["wins"] == results.standings[0].wins
    assert results.stats[0]["mean_bid"] == 2
    results.save("kept.db")
    assert arena.export("kept.db") == list(results.games())
    with pytest.raises(InputError, match="already"):
        results.save("kept.db")


def test_a_function_runs_here_with_its_own_request_and_the_rules(capsys):
    seen = []

    def nosy(request, rules):
        seen.append((os.getpid(), rules, json.loads(json.dumps(request)) == request))
        print("thinking")
        move = request["legal"][0]
        request["hand"].clear()
        request["legal"].clear()
        return move

    results = run([nosy, dicer, lambda r, _: r["legal"][0]], rules="standard", **QUICK)
    assert set(seen) == {(os.getpid(), Rules.preset("standard", max_hands=1), True)}
    assert capsys.readouterr().out == "thinking\n" * len(seen)
    assert [row.forfeits for row in results.standings] == [0, 0, 0]


@pytest.mark.parametrize(
    "error", [KeyError("mine"), OSError(2, "mine", "file"), SystemExit(3), StopIteration()]
)
def test_a_functions_exception_comes_out_with_its_traceback(error):
    def broken(request, rules):
        raise error

    with pytest.raises(type(error)) as caught:
        run([broken, "greedy"], **QUICK)
    assert caught.value is error and error.__context__ is None
    assert traceback.extract_tb(error.__traceback__)[-1].name == "broken"
    assert '"legal"' in error.__notes__[0]


def test_ctrl_c_stops_a_function_that_never_returns():
    def endless(request, rules):
        signal.raise_signal(signal.SIGINT)
        pytest.fail("It went on.")

    before = signal.getsignal(signal.SIGINT)
    with pytest.raises(KeyboardInterrupt):
        run([endless, dicer], **QUICK)
    assert signal.getsignal(signal.SIGINT) is before


def test_an_illegal_move_forfeits_and_is_told(caplog):
    results = run({"cheat": lambda *_: "<b>", "<i>": dicer}, **QUICK)
    assert (results.standings[1].forfeits, results.faults[0]["count"]) == (4, 4)
    assert "cheat" in caplog.text and "<b>" in caplog.text
    assert "&lt;i&gt;" in results._repr_html_() and "<i>" not in results._repr_html_()


def test_it_plays_inside_an_event_loop_and_off_the_main_thread():
    async def cell():
        return moves(run([dicer, "greedy"], **QUICK).games())

    with ThreadPoolExecutor() as pool:
        assert asyncio.run(cell()) == trio.run(cell) == pool.submit(asyncio.run, cell()).result()


def test_compare_stops_when_it_can_say():
    found = compare(modest, dicer, max_hands=1, seed=1, elo1=100)
    found = pickle.loads(pickle.dumps(found))
    assert found.verdict == "stronger" and "modest" in repr(found)
    assert found.games <= len(list(found.results.games())) < 20_000


@pytest.mark.parametrize("fresh", [False, True])
def test_results_keep_their_own_games_when_a_later_run_has_the_same_file(tmp_path, fresh):
    def play(function, version, **more):
        bots = {"me": (function, version), "rival": (dicer, 1)}
        bots = {name: {"function": f, "version": v} for name, (f, v) in bots.items()}
        return run(bots, out="a.db", **QUICK, **more)

    earlier = play(modest, 1)
    loaded, games = load("a.db"), moves(earlier.games())
    later = play(dicer, 2, fresh=fresh)
    assert moves(later.games()) == moves(load("a.db").games()) != games

    earlier.save("saved.db")
    for results in (earlier, loaded, pickle.loads(pickle.dumps(earlier)), load("saved.db")):
        assert moves(results.games()) == games
        assert {hand["bid"] for hand in results.hands(bot="me")} == {2}
    assert earlier.path == pickle.loads(pickle.dumps(earlier)).path == tmp_path / "a.db"


def test_a_bot_against_itself_repeats_each_game_and_says_so(caplog, arena):
    results = run({"a": dicer, "b": dicer}, out="a.db", **QUICK)
    distinct = list(results.decisions(distinct=True))
    assert (len(distinct), len(list(results.games(distinct=True))), caplog.text) == (2 * 56, 2, "")
    assert len(list(results.decisions())) == 4 * 56 and "distinct=True" in caplog.text
    assert "--distinct" in arena("export", "a.db", "--decisions").stderr
    assert arena.export("a.db", "--decisions", "--distinct") == distinct


def test_a_decision_has_its_hands_points_and_the_hidden_cards_on_request():
    results = run([dicer, modest], **QUICK | {"max_hands": 2, "games": 2})
    games = {game["id"]: game for game in results.games()}
    assert all("hands" not in row for row in results.decisions())
    for row in results.decisions(hidden=True):
        request = row["request"]
        hand = games[row["game"]]["hands"][request["hand_number"] - 1]
        assert row["points"] == hand["points"]
        gone = {
            c for t in (*request.get("tricks", ()), request.get("trick")) if t for c in t["cards"]
        }
        assert row["hands"] == [
            [card for card in dealt if card not in gone] for dealt in hand["deal"]
        ]


def test_advice_names_arguments_and_a_bots_log_keeps_its_flags(tmp_path, caplog):
    usage = "use --fresh, or --out and --output"
    (tmp_path / "fussy.py").write_text(f"raise SystemExit({usage!r})")
    run([dicer, "fussy.py"], out="a.db", **QUICK | {"games": 2})
    assert usage in caplog.text
    with pytest.raises(InputError, match="Use fresh=True to start over, or out= for"):
        run([dicer, modest], out="a.db")


def test_settings_may_come_from_numpy_and_pathlib(tmp_path):
    rules = {"jokers": np.True_, "bidding": np.str_("whiz"), "time_limit_s": np.float32(60)}
    assert Rules.preset(**rules) == Rules.preset(jokers=True, bidding="whiz", time_limit_s=60.0)
    results = run([dicer, dicer], seconds=np.int64(60), read=(tmp_path,), **rules, **QUICK)
    assert next(results.games())["rules"]["bidding"] == "whiz"


def test_a_clean_sweep_has_an_interval_that_agrees_with_its_verdict():
    def hopeless(request, rules):
        return request["legal"][-1]

    settings = {"max_hands": 1, "seed": 1, "elo1": 200}
    won = compare(modest, hopeless, **settings)
    assert (won.verdict, won.pairs) == ("stronger", [0, 0, 0, 0, 8])
    assert won.elo_low == 92.9  # a share of 0.025 ** (1 / 8)
    lost = compare(hopeless, modest, **settings)
    assert lost.verdict == "not_stronger" and lost.elo < lost.elo_high < lost.elo1


def test_games_is_a_comparisons_limit_too():
    assert compare(dicer, modest, **QUICK).games == 4


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: run(dicer), "a list of bots"),
        (lambda: run([dicer]), "2|two"),
        (lambda: run([dicer, 7]), "functions"),
        (lambda: run([dicer, "gredy"]), "greedy"),
        (lambda: run([dicer, modest], gmaes=2), "games"),
        (lambda: run([dicer, modest], games=-2), "games"),
        (lambda: run([dicer, modest], games="many"), "games"),
        (lambda: run([dicer, modest], rules="house"), "standard"),
        (lambda: run([dicer, modest], rules="standard", preset="classic"), "not both"),
        (lambda: run([dicer, modest], jobs=0), "`jobs`"),
        (lambda: run([dicer, modest], out=7), "`out`"),
        (lambda: run([dicer, modest], out="/dev/null/a.db"), "/dev/null"),
        (lambda: run([dicer, modest], cluster="local"), "function"),
        (lambda: run([dicer, modest], cluster=8786), "`cluster`"),
        (lambda: run([dicer, "./absent --out x --fresh"]), "absent --out x --fresh"),
        (lambda: run([dicer, modest, "absent"]), "Add skip_broken=True to"),
        (lambda: compare(dicer, modest, by="hands", time_limit_s=9), 'Use by="games"'),
        (lambda: compare(dicer, modest, elo0=5, elo1=5), "elo1"),
        (lambda: compare(dicer, modest, elo0="a"), "elo"),
        (lambda: compare(dicer, modest, max_games=0), "games"),
        (lambda: tune(dicer, {"x": (1, 2, 4)}), "choices in a list"),
        (lambda: tune(dicer, {"x": (1, 2)}, teams={"a": ["dicer", "dicer"]}), "`teams`"),
        (lambda: load("nowhere.db"), "nowhere.db"),
        (lambda: load(), "results"),
    ],
)
def test_a_bad_argument_raises_our_error(call, message, capfd):
    with pytest.raises(InputError, match=message):
        call()
    assert capfd.readouterr() == ("", "")
