"""From a course site's download and its roster to marks and feedback, with no site."""

import csv
import io
import json
import shutil

import pytest
from playwright.sync_api import expect

from arena.course.gradebook import filled_in
from arena.course.marks import gist, marks_of
from arena.course.roster import read_roster
from arena.course.sheet import marks_table
from arena.course.without_site import class_of_run
from arena.errors import InputError
from arena.results.store.reader import open_results
from arena.tournament.config.file import read_tournament
from tests.site.browsing import barriers, chromium
from tests.site.hosting import BOT, zipped
from tests.support import Arena

CRASHES = BOT.replace(
    "    message =", "    assert '\"play\"' not in line, 'my own slip'\n    message ="
)
SCHEME = {"points": {"random": 80, "greedy": 20}, "full_at": 0.9, "late": 0.1, "max_games": 8}
CANVAS = (
    "Student,ID,SIS Login ID,Section,Quiz (7000),Spades (7001),Current Score\r\n"
    ",,,,,Manual Posting,\r\n"
    "    Points Possible,,,,5.00,20.00,(read only)\r\n"
    '"Ruiz, Zoë",101,007,=A,4.50,,90\r\n"Ode, Ben",102,bo,A,EX,3.00,\r\n'
    '"Li, Cy",103,cl,A,,,\r\n"Wu, Di",104,dw,A,,,\r\n"Student, Test",105,x,A,,1.00,\r\n'
)


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """A class of four: a bot that works, one that crashes, an essay, and nothing."""
    with Arena(tmp_path_factory.mktemp("class")) as arena:
        files = {"ruizzo_101_501_bot.py": BOT, "odeben_102_502_bot.py": CRASHES}
        arena.write("entries/submissions.zip", zipped(files | {"licy_103_503_essay.pdf": "%PDF"}))
        arena.tournament(["random", "greedy", "entries/*"], format="panel", games=4, marks=SCHEME)
        arena("run", "t.toml", "--skip-broken", "--jobs", 1)
        return arena.folder


@pytest.fixture
def course(arena, played):
    shutil.copytree(played, arena.folder, dirs_exist_ok=True)
    return arena


def marked(arena, text=CANVAS):
    roster = read_roster(text.encode(), "r.csv")
    tournament = read_tournament(arena.folder / "t.toml")
    return roster, marks_of(class_of_run(tournament, arena.folder / "results/t.db", roster))


def sheet(arena, text=CANVAS):
    table = marks_table(marked(arena, text)[1])
    return [dict(zip(table.headers, row, strict=True)) for row in table.rows]


def deals_of(arena, name):
    with open_results(arena.folder / "results/t.db") as results:
        own = results.of_entrant(name)
        deals = (own.terms.deals_of(each.key).deal(own.terms.layout, 1) for each in own.listings())
        return {each.cards for each in deals}


@pytest.mark.slow
def test_marks_follow_the_scheme_and_every_zero_has_its_reason(course):
    zoe, ben, cy, di = sheet(course)
    earned = [min(1, max(0, (zoe[f"vs {name}"] - 0.2) / 0.7)) for name in ("random", "greedy")]
    assert zoe["mark"] == pytest.approx(80 * earned[0] + 20 * earned[1], abs=0.02)
    assert zoe["mark_low"] < zoe["mark"] <= zoe["mark_high"] and zoe["games"] == 16
    assert (zoe["matched_by"], zoe["days_late"], zoe["final"]) == ("Canvas id and name", 0, "yes")
    assert [(row["status"], row["mark"]) for row in (ben, cy, di)] == [
        ("ranked", 0), ("failed", 0), ("no upload", 0),
    ]  # fmt: skip
    assert "forfeited 16 of 16 games" in ben["why"] and "my own slip" in ben["why"]
    assert "essay.pdf" in cy["why"] and di["why"] == "Nothing was handed in."


@pytest.mark.parametrize(
    ("heading", "cell", "days"),
    [
        ("days_late", "3", 3),
        ("Status", "Submitted for grading - 1 day 2 hours late -  - ", 2),
        ("Status", "Submitted for grading - 2 days late", 2),
        ("Status", "Submitted for grading - 5 secs late", 1),
        ("Lateness (H:M:S)", "24:00:01", 2),
        ("days_late", "12", 12),
    ],
)
def test_each_day_begun_costs_its_share(course, heading, cell, days):
    late = sheet(course, f"Name,{heading}\nZoë Ruiz,{cell}")[0]
    assert late["days_late"] == days and f"{days} day" in late["why"]
    assert late["mark"] == pytest.approx(sheet(course)[0]["mark"] * max(0, 1 - days / 10), abs=0.01)


def test_a_gradebook_comes_back_with_only_its_column_filled(course):
    course.write("r.csv", CANVAS)
    done = course("contest", "marks", "t.toml", "r.csv", "--into", "spades")
    mark = sheet(course)[0]["mark"] / 5
    wanted = list(csv.reader(io.StringIO(CANVAS)))
    for row, cell in zip(wanted[3:], [f"{mark:.2f}", "0.00", "0.00", "0.00"], strict=False):
        row[5] = cell
    assert list(csv.reader(io.StringIO(done.stdout.removeprefix("\ufeff")))) == wanted

    moodle = 'ID;Vollständiger Name;Bewertung;Bestwertung\nTeilnehmer/in1;Zoë Ruiz;;"1.000,00"'
    roster, marks = marked(course, moodle)
    cell = filled_in(roster, "Bewertung", marks).text.splitlines()[1].split(";")[2]
    assert float(cell.replace(",", ".")) == pytest.approx(50 * mark, abs=0.06) and "," in cell
    roster, marks = marked(course)
    for column, words in (("Current Score", "must be a number"), ("Spads (7001)", "Did you mean")):
        with pytest.raises(InputError, match=words):
            filled_in(roster, column, marks)


@pytest.mark.slow
def test_a_mark_that_another_run_would_change_is_not_final(course):
    files = {"ruizzo_101_501_bot.py": BOT, "odeben_102_502_bot.py": BOT}
    course.write("entries/submissions.zip", zipped(files | {"wudi_LATE_104_504_bot.py": BOT}))
    rows = sheet(course)
    assert [row["final"] for row in rows] == ["yes", "no", "yes", "no"]
    assert "odeben has changed since it played" in rows[1]["why"]
    with pytest.raises(InputError, match="not final, in 2 rows"):
        filled_in(marked(course)[0], "Spades", marked(course)[1])
    course("run", "t.toml", "--jobs", 1)
    assert deals_of(course, "wudi") == deals_of(course, "ruizzo")  # nobody has seen them
    assert "Canvas calls it late" in sheet(course)[-1]["why"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "showing", [["report"], ["export", "--reveal"], ["contest", "feedback", "t.toml", "out"]]
)
def test_nobody_is_marked_on_deals_that_were_handed_out(course, showing):
    course(*showing)
    course.write("entries/late.py", BOT)
    assert "play new ones: late" in course("run", "t.toml", "--skip-broken", "--jobs", 1).stderr
    assert deals_of(course, "late").isdisjoint(deals_of(course, "ruizzo"))
    if showing[0] == "export":
        course.write("games.jsonl", course(*showing).stdout)
        course("verify", "games.jsonl")


@pytest.mark.slow
def test_an_appeal_plays_the_same_deals_and_keeps_the_old_result(course):
    course("report")
    deals, before = deals_of(course, "odeben"), sheet(course)
    done = course("contest", "rejudge", "t.toml", "OdeBen")
    assert "Before: Of 16 games it won 0" in done.stdout
    assert deals_of(course, "odeben") == deals and sheet(course) == before
    with open_results(course.folder / "results/t.db") as results:
        assert len(list(results.ids(counted_only=False))) == results.count() + 16
    (deed,) = json.loads(course("contest", "log", "t.toml", "--format", "json").stdout)["log"]
    assert "odeben is rejudged" in deed["what"] and "16 forfeits" in deed["what"]


@pytest.mark.slow
def test_feedback_stands_alone_and_names_no_classmate(course):
    course.write("out/notes.html", "the teacher's")
    course("contest", "feedback", "t.toml", "out")
    pages = {path.stem: path.read_text() for path in (course.folder / "out").iterdir()}
    assert pages.pop("notes") == "the teacher's" and set(pages) == {"ruizzo", "odeben", "licy"}
    for name, page in pages.items():
        assert [other for other in pages if other in page] == [name]
    assert "my own slip" in pages["odeben"] and "essay.pdf" in pages["licy"]

    alone, troubles = course.write("elsewhere/page.html", pages["ruizzo"]), []
    with chromium() as browser:
        page = browser.new_page()
        page.on("pageerror", troubles.append)
        page.on("requestfailed", troubles.append)
        page.goto(alone.as_uri())
        expect(page.locator("#mark")).to_have_text(f"{sheet(course)[0]['mark']:g}")
        replay = page.frame_locator("iframe").first
        before = replay.locator("#caption").inner_text()
        replay.locator("#trick-on").click()
        expect(replay.locator("#caption")).not_to_have_text(before)
        assert barriers(page) == troubles == []


def test_a_download_and_a_roster_give_a_row_for_each_student(arena):
    def marks(*roster):
        done = arena("contest", "marks", "t.toml", *roster)
        return list(csv.DictReader(io.StringIO(done.stdout.removeprefix("\ufeff")))), done.stderr

    hand_ins = {"Zoë Müller_71": "bot.py", "Bo Ek_73": "essay.pdf", "Di Wu_75": "essay.pdf"}
    files = {f"{who}_assignsubmission_file/{name}": BOT for who, name in hand_ins.items()}
    arena.write("entries/CS1.zip", zipped(files))
    rows = ["Identifier,Full name,Last modified"]
    rows += [
        f"Participant {71 + n},{name},-" for n, name in enumerate(["Zoë Müller", "Al", "Bo Ek"])
    ]
    arena.write("r.csv", "\n".join([*rows, "Participant 74,Cy Li,-"]))
    arena.tournament(["random", "entries/*"], format="panel")
    # An invitation, even a refused one, must not shut `run` out.
    assert "arena contest marks" in arena.refuses("invite", "t.toml", "r.csv")
    arena("run", "t.toml", "--skip-broken", "--jobs", 1)
    arena.write("entries/cy_li.py", BOT)

    sheet, notes = marks("r.csv")
    assert [(row["Full name"], row["entrant"], row["status"], row["games"]) for row in sheet] == [
        ("Zoë Müller", "Zoë Müller", "ranked", "2"), ("Al", "", "no upload", ""),
        ("Bo Ek", "Bo Ek", "failed", ""), ("Cy Li", "cy_li", "no games", ""),
        ("", "Di Wu", "failed", ""),
    ]  # fmt: skip
    assert sheet[0]["Last modified"] == "-" and "essay.pdf" in sheet[2]["why"]
    assert "who handed in Di Wu" in notes and "no games of cy_li" in notes
    assert [row["final"] for row in sheet] == ["yes", "yes", "yes", "no", "yes"]
    (arena.folder / "results/t.db.site").rename(arena.folder / "gone")
    assert marks("r.csv")[0] == sheet


def test_a_game_against_two_opponents_is_one_game_in_the_interval(arena):
    bots = [{"name": name, "path": "random"} for name in ("a", "b")]
    broken = {"name": "c", "command": "false"}
    arena("run", arena.tournament([*bots, broken], games=3, rules={"players": 3}), "--jobs", 1)
    tournament = read_tournament(arena.folder / "t.toml")
    table = marks_table(marks_of(class_of_run(tournament, arena.folder / "results/t.db", None)))
    row = dict(zip(table.headers, table.rows[-1], strict=True))
    assert (row["games"], row["score"], row["score_high"]) == (3, 0, 0.5615)  # Wilson's, for 0 of 3


def test_the_reason_for_a_failed_build_is_the_compilers_error():
    log = "its build exited with status 1:\n    bot.c: In main:\n    bot.c:1: error: expected ;"
    assert gist(log) == "its build exited with status 1: bot.c:1: error: expected ;"
