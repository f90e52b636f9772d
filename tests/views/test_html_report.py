"""The report's files."""

import hashlib
import re
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from urllib.parse import unquote

import pytest

from arena.contest.revealing import why_in_use
from arena.errors import InputError
from arena.results.exports.anonymous import anonymous
from arena.results.store.database import locked
from arena.results.store.reader import open_results
from arena.results.store.writer import open_store
from arena.views.html import pages
from arena.views.html.addresses import slug
from arena.views.html.report import write_report
from tests.support import Arena, wayward

pytestmark = pytest.mark.smoke

SEED = "a seed to keep quiet"


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """Three pairings of three sets, in two of which `quitter` crashes."""
    with Arena(tmp_path_factory.mktemp("results")) as arena:
        bots = ["greedy", "random", wayward("exits", "play", name="quitter"), "./absent"]
        arena("run", arena.tournament(bots, games=6, seed=SEED), "--skip-broken")
        return arena.folder / "results" / "t.db"


def report(results, out, replays=100):
    return write_report(results, out, replays, reveal=False, logs=False)


def text_of(folder):
    return "".join(path.read_text() for path in folder.rglob("*.*"))


def replays_in(folder):
    return sorted(int(path.stem) for path in folder.glob("games/[0-9]*.html"))


@pytest.mark.parametrize(("out", "replays"), [("all", 100), ("none", 0), ("spring cup #1.html", 4)])
def test_every_link_leads_to_a_file_of_the_report(results, tmp_path, monkeypatch, out, replays):
    monkeypatch.setattr(pages, "GAMES_PER_PAGE", 5)
    front = report(results, tmp_path / out, replays).front
    reached, waiting = {front}, [front]
    for page in waiting:
        for link in re.findall(r'(?:href|src)="([^"#]+)', page.read_text()):
            if (target := (page.parent / unquote(link)).resolve()) not in reached:
                reached.add(target)
                waiting.append(target)
    assert set(tmp_path.rglob("*.html")) <= reached


def test_the_seed_and_the_logs_appear_only_when_asked_for(results, arena):
    assert arena("report", results, "--out", "plain").stdout == "plain/index.html\n"
    plain = text_of(arena.folder / "plain")
    assert hashlib.sha256(SEED.encode()).hexdigest() in plain
    assert "crash fault" in plain
    arena("report", results, "--out", "full", "--reveal", "--logs")
    for private in (SEED, "giving up", "no such file"):
        assert private not in plain
        assert private in text_of(arena.folder / "full")


def test_a_report_says_which_replays_it_leaves_out(results, tmp_path):
    made = report(results, tmp_path, replays=9)
    assert len(replays_in(tmp_path)) == 8
    said = "8 of the 18 games: the first 1 duplicate set of every pairing, and 1 later set with"
    assert said in made.left_out
    assert said in made.front.read_text()
    assert report(results, tmp_path).left_out == ""


def test_the_first_fault_gets_a_replay_before_any_other_game(results, tmp_path):
    report(results, tmp_path, replays=2)
    assert "See it in game" in (tmp_path / "entrants" / "quitter.html").read_text()


def test_a_game_whose_deals_are_still_to_be_played_has_no_replay(results, tmp_path):
    copy = shutil.copy(results, tmp_path / "t.db")
    with closing(sqlite3.connect(copy)) as db, db:
        db.execute("DELETE FROM games WHERE id = 2")
    assert "1 game" in report(copy, tmp_path).left_out
    assert replays_in(tmp_path) == list(range(3, 19))


def test_a_new_report_replaces_the_old_and_touches_nothing_else(results, tmp_path):
    report(results, tmp_path)
    mine = [tmp_path / name for name in ("CNAME", "games/99.html", "static/mine.css")]
    for path in mine:
        path.write_text("mine")
    copy = shutil.copy(tmp_path / "games" / "18.html", tmp_path / "games" / "best.html")
    report(results, tmp_path, replays=0)
    assert replays_in(tmp_path) == [99]
    assert [path.read_text() for path in mine] == ["mine"] * 3
    assert copy.exists()


@pytest.mark.parametrize("name", ["index.html", "games", "entrants/greedy.html"])
def test_a_strangers_file_in_the_way_stops_the_report_before_it_writes(results, tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match="in the way"):
        report(results, tmp_path)
    assert [path.read_text() for path in tmp_path.rglob("*") if path.is_file()] == ["mine"]


def test_a_link_in_the_way_is_not_written_through(results, tmp_path):
    (tmp_path / "index.html").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(InputError, match="in the way"):
        report(results, tmp_path)


def test_names_get_safe_file_names_that_differ_in_more_than_case():
    names = ["ada", "Ada", "ada~2", "../ada", "..", "黒", "白", "x" * 100, "x" * 99, slug("Ada")]
    slugs = {slug(name) for name in names}
    assert len(slugs) == len(names)
    assert all(re.fullmatch("[a-z0-9][a-z0-9._-]{0,50}", each) for each in slugs)


def test_a_revealed_final_says_so_and_holds_an_export_that_verifies(results, arena):
    final = shutil.copy(results, arena.folder / "t.final.db")
    assert arena("report", final, "--reveal").stderr == ""
    front = (arena.folder / "report" / "index.html").read_text()
    assert "Final standings" in front
    assert 'games.jsonl" download' in front
    assert "follow from the seed" in arena("verify", "report/games.jsonl").stdout


def test_only_the_reports_own_export_is_replaced_or_removed(results, tmp_path):
    export = tmp_path / "games.jsonl"
    for reveal in (True, True, False, True):
        write_report(results, tmp_path, 0, reveal, logs=False)
        assert export.exists() == reveal
    export.write_text("mine")
    with pytest.raises(InputError, match="in the way"):
        write_report(results, tmp_path, 0, reveal=True, logs=False)
    report(results, tmp_path)
    assert export.read_text() == "mine"


def test_a_seed_that_is_still_in_use_is_not_revealed(results, arena):
    copy = shutil.copy(results, arena.folder / "t.db")
    with locked(copy):
        assert "a run is writing" in arena.refuses("export", copy, "--reveal")
    (arena.folder / "t.db.site").mkdir()
    assert "not finished" in arena.refuses("report", copy, "--reveal")
    assert not (arena.folder / "report").exists()
    final = shutil.copy(results, arena.folder / "t.final.db")
    for path in (copy, final):
        with closing(sqlite3.connect(path)) as db, db:
            db.execute("DELETE FROM games WHERE id = 2")
    assert why_in_use(copy) is None  # once the final has begun, no more of its games are played
    assert "17 of its 18" in why_in_use(final)


def test_a_copy_of_a_sites_file_is_known_for_one(results, tmp_path):
    copy = shutil.copy(results, tmp_path / "t.db")
    with open_store(copy) as store:
        store.mark_as_a_sites("a site")
        store.commit()
    assert "not finished" in why_in_use(copy)


@pytest.mark.slow
def test_a_play_off_that_is_due_keeps_the_seed_in_use(arena):
    twins = [{"name": name, "path": "greedy"} for name in "ab"]
    arena("run", arena.tournament(twins, format="knockout"), "--jobs", 1)
    path = arena.folder / "results/t.db"
    assert why_in_use(path) is None
    with closing(sqlite3.connect(path)) as db, db:
        assert db.execute("DELETE FROM games WHERE set_number > 1").rowcount
    assert "still to play" in why_in_use(path)


KILLED = """\
import os, shutil, sys
from pathlib import Path
from arena.views.html import report

def die(*_):
    os.kill(os.getpid(), 9)

def die_in_the_copy(draft, export):
    export.write(draft.readline()), export.flush(), die()

line = report.game_line
if sys.argv[3] == "drafting":
    report.game_line = lambda *given: die() if given[1].id == 18 else line(*given)
else:
    shutil.copyfileobj = die_in_the_copy
report.write_report(Path(sys.argv[1]), Path(sys.argv[2]), 0, reveal=True, logs=False)
"""


@pytest.mark.parametrize(("moment", "left"), [("drafting", []), ("copying", ["games.jsonl"])])
def test_a_killed_report_hides_no_seed_and_the_next_leaves_none(results, tmp_path, moment, left):
    def holders():
        files = (path for path in tmp_path.rglob("*") if path.is_file())
        return [path.name for path in files if SEED in path.read_text()]

    write_report(results, out := tmp_path / "public", 0, reveal=True, logs=False)
    command = [sys.executable, "-c", KILLED, results, out, moment]
    assert subprocess.run(command, env={"TMPDIR": str(tmp_path)}).returncode == -signal.SIGKILL
    assert holders() == left
    report(results, out)
    assert holders() == []


def test_a_panels_entrants_and_games_are_numbered_in_no_set_order(arena):
    bots = [wayward("notes", n, name=f"student-{n}") for n in range(3)]
    arena("run", arena.tournament(["greedy", *bots], format="panel", house=["greedy"]), "--jobs", 1)
    firsts = set()
    with open_results(arena.folder / "results/t.db") as real:
        for _ in range(60):  # one of three is then left out less than once in 10**10 runs
            with anonymous(real) as copy:
                record = copy.record(1)
            assert record.key.pairing.entrants[0].name == "entrant-1"
            firsts.update(record.trails[record.key.order.index(0)].notes.values())
    assert firsts == {"0", "1", "2"}


def test_a_faults_cause_needs_no_replay_but_waits_for_its_deals_to_be_over(results, tmp_path):
    page = tmp_path / "entrants" / "quitter.html"
    write_report(results, tmp_path, 0, reveal=False, logs=True)
    assert "giving up" in page.read_text()
    copy = shutil.copy(results, tmp_path / "t.db")
    with closing(sqlite3.connect(copy)) as db, db:
        db.execute("DELETE FROM games WHERE rotation = 1")
    write_report(copy, tmp_path, 100, reveal=False, logs=True)
    assert "crash fault" in page.read_text() and "giving up" not in page.read_text()
