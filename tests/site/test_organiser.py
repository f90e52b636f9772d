"""A course, run with the organiser's commands and page while its site is up."""

import csv
import io
import re
import tarfile
import zipfile
from datetime import UTC, datetime, timedelta
from urllib.parse import urlencode

import pytest

from arena.contest.organiser import files
from arena.contest.organiser.copies import find_copies
from arena.contest.organiser.marks import class_of_site
from arena.errors import InputError
from arena.shipped import KITS
from tests.site.hosting import BOT, BROKEN_BOT, Site, bot_zip, organiser_in, store, zipped
from tests.support import Arena, needs_sandbox, wait_until

TOMORROW = datetime.now(UTC) + timedelta(days=1)


def rows_of(text):
    return {row["entrant"]: row for row in csv.DictReader(io.StringIO(text))}


def all_are_final(site):
    return not any(line.not_final for line in class_of_site(site.organiser()).lines)


@pytest.mark.slow
def test_a_panel_from_the_roster_to_the_marks_and_a_restored_backup(arena):
    def contest(action, *arguments):
        return arena("contest", action, "t.toml", *arguments).stdout

    site = Site(arena, ["greedy", "random"], format="panel", closes=TOMORROW).start()
    arena.write("roster.csv", "Name,Student ID\nada,001\nbo,002\ncy,003\ndi,004\ned,005\n")
    tokens = rows_of(arena("invite", "t.toml", "roster.csv").stdout)
    ada, bo, cy, di, _ = (row["token"] for row in tokens.values())
    for token, source in ((ada, BOT), (bo, BOT), (cy, BROKEN_BOT)):
        site.upload(token, bot_zip(source))
    key = site.organiser().new_token()
    site.after_games(8, key)
    site.verdict(cy)
    status = {row["name"]: row for row in arena.json("contest", "status", "t.toml")["contestants"]}
    assert [row["state"] for row in status.values()][1:4] == ["passed", "failed", "no upload"]
    assert "a private complaint" in status["cy"]["why"]

    assert site.ask("/games/1.html", token=key).status == 200

    contest("disqualify", "bo", "--reason", "It is ada's.")
    wait_until(lambda: "bo" not in site.names(key))
    assert site.upload(bo, bot_zip()).status == 403
    contest("deadline", TOMORROW.isoformat(), "--for", "di")
    contest("deadline", "now")
    assert [site.upload(token, bot_zip()).status for token in (ada, di)] == [403, 202]
    contest("enter", "cy", arena.write("mended.py", BOT))

    contest("backup", "saved.tar.gz")
    promised = site.ask("/api/contest").json["final_seed_sha256"]
    site.organiser().move_deadline("now", "di")
    wait_until(lambda: all_are_final(site))
    assert site.ask("/games/final-1.html", token=key).status == 200
    marks = rows_of(contest("marks"))
    assert [(row["Student ID"], row["status"], row["games"]) for row in marks.values()] == [
        ("001", "ranked", "4"), ("002", "disqualified", ""), ("003", "ranked", "4"),
        ("004", "ranked", "4"), ("005", "no upload", ""),
    ]  # fmt: skip
    assert float(marks["ada"]["vs random_low"]) < float(marks["ada"]["vs random_high"])
    received = datetime.fromisoformat(site.uploads(ada)[0]["received"])
    assert datetime.fromisoformat(marks["ada"]["uploaded"]) == received.replace(microsecond=0)
    log = arena.json("contest", "log", "t.toml")["log"]
    assert any(each["what"] == "bo is disqualified: It is ada's." and each["time"] for each in log)
    site.stop()
    assert all(re.match(r"\d{4}-\d\d-\d\dT\S+ ", line) for line in site.log.splitlines())

    with tarfile.open(arena.folder / "saved.tar.gz") as backup:
        backup.extractall(arena.folder / "elsewhere", filter="data")
    (arena.folder / "results").rename(arena.folder / "gone")
    with Arena(arena.folder / "elsewhere" / "t") as other:
        restored = Site(other, ["greedy", "random"], format="panel", closes=TOMORROW).start()
        assert restored.uploads(ada)[0]["playing"]
        assert restored.ask("/api/contest").json["final_seed_sha256"] == promised
        restored.organiser().move_deadline("now", "di")
        wait_until(lambda: all_are_final(restored))
        again = rows_of(other("contest", "marks", "t.toml").stdout)
        assert [row["games"] for row in again.values()] == [row["games"] for row in marks.values()]
        restored.stop()


@pytest.mark.slow
def test_the_page_is_only_the_organisers_and_acts_at_once(site, token):
    name, key = site.enter(token)["name"], site.organiser().new_token()

    def post(who, **fields):
        headers = {"Content-Type": "application/x-www-form-urlencoded"}
        return site.ask("/organiser.html", urlencode(fields).encode(), who, headers=headers)

    for stranger in (None, token):
        assert post(stranger, do="remove", how="withdraw", name=name).status == 401
        for path in (".html", "/marks.csv", "/bots.zip", "/backup.tar.gz"):
            answer = site.ask(f"/organiser{path}", token=stranger)
            assert answer.status == 401 and name not in answer.text
    wait_until(lambda: name in site.names())
    assert post(key, do="remove", how="withdraw", name=name, reason="<b>why").status == 200
    wait_until(lambda: name not in site.names())
    assert "&lt;b&gt;why" in site.ask("/bot.html", cookie=token).text
    assert post(key, do="remove", how="reinstate", name=name).status == 200
    wait_until(lambda: name in site.names())
    assert post(key, do="deadline", when="soon").status == 400

    assert name in rows_of(site.ask("/organiser/marks.csv", token=key).body.decode("utf-8-sig"))
    bots = zipfile.ZipFile(io.BytesIO(site.ask("/organiser/bots.zip", token=key).body))
    assert any(each.startswith(f"{name}/") for each in bots.namelist())

    code = re.search('id="secret">(.*?)<', post(key, do="join-code").text)[1]
    joined = site.ask("/api/join", urlencode({"name": "a visitor", "code": code}).encode())
    assert site.ask("/api/bots", token=joined.json["token"]).json["name"] == "a visitor"
    post(key, do="join-code", off="yes")
    assert site.ask("/api/join", urlencode({"name": "late", "code": code}).encode()).status == 403


def test_collecting_and_pruning_keep_everyones_latest_good_upload(arena, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(arena.folder / "cache"))
    organiser = organiser_in(arena)
    states = ("passed", "passed", "failed", "queued", "failed")
    paths = [store(organiser, "../ada", str(n).encode(), state) for n, state in enumerate(states)]
    files.prune(organiser, days=1)
    assert all(path.exists() for path in paths)
    files.prune(organiser, days=0)
    assert [path.exists() for path in paths] == [False, True, False, True, True]

    files.collect(organiser, arena.folder / "bots")
    assert [path.read_bytes() for path in arena.folder.glob("bots/*/*")] == [b"1"]
    with pytest.raises(InputError, match="there already"):
        files.collect(organiser, arena.folder / "bots")
    with pytest.raises(InputError, match="pruned"):
        organiser.check_again(3)
    organiser.check_again(5)
    assert [each.id for each in organiser.ledger.read().queue] == [4, 5]


def test_the_queue_takes_contestants_in_turn_and_tells_each_their_place(arena):
    organiser = organiser_in(arena)
    for name in ("ada", "ada", "ada", "bo"):
        store(organiser, name, b"x", "queued")
    places = [each.place for name in ("ada", "bo") for each in organiser.ledger.uploads_of(name, 9)]
    assert places == [4, 3, 1, 2]


@pytest.mark.slow
def test_copies_are_found_by_files_or_by_moves_and_a_kit_is_no_copy(arena):
    needs_sandbox()
    organiser = organiser_in(arena)
    kit = {path.name: path.read_bytes() for path in (KITS / "python").iterdir() if path.is_file()}
    disguised = re.sub(r"\bmessage\b", "m", BOT).replace("line", "text").replace("move =", "x =")
    disguised = disguised.replace(": move", ": x").replace("json, sys", "sys, json")
    bots = {
        "kit 1": zipped(kit),
        "kit 2": zipped(kit),
        "ada": bot_zip(),
        "spaced out": zipped({"main.py": BOT.replace("    ", "\t")}),
        "disguised": bot_zip(disguised),
        "another": bot_zip((KITS.parent / "random/bot.py").read_text()),
    }
    for name, content in bots.items():
        store(organiser, name, content)
    assert {(lead.by, *sorted(lead.names)) for lead in find_copies(organiser).leads} == {
        ("files", "ada", "spaced out"),
        ("moves", "ada", "disguised", "spaced out"),
    }
