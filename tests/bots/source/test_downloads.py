"""A course site's download, and whatever else lands in entries/."""

from datetime import UTC, datetime
from pathlib import Path

import pytest

from arena.bots.bot import admit
from arena.bots.source.downloads import hand_ins_among
from arena.bots.source.finding import entry_at
from arena.bots.source.receipt import Receipt, Sender
from arena.errors import InputError
from arena.tournament.config.file import read_tournament
from tests.bots.source.packing import PYTHON, files_of, zipped

pytestmark = pytest.mark.quick

MAIN = "import strategy\nstrategy.main()\n"
PROJECT = zipped({"spades/main.py": MAIN, "spades/strategy.py": PYTHON})
# As Ruby writes it. Ana has chosen an attempt that is not her latest.
METADATA = """---
submission_90011:
  :submitters:
  - :name: Ana Ruiz
    :sid: '0071'
    :email: aruiz@example.edu
  :created_at: &1 2030-06-29 17:59:01.938335000 Z
  :score: 0.0
  :status: :processed
  :results: !ruby/hash:ActiveSupport::HashWithIndifferentAccess
    output: |+
      ...
    extra_data:
  :history:
  - :submitters: []
    :created_at: 2030-07-02 07:30:05.262325000 Z
    :id: 90500
...
submission_90012:
  :submitters:
  - :name: Bo Li
    :sid:
    :email: bli@example.edu
  :created_at: 2030-06-29 02:00:00.000000000 -08:00
  :history: []
"""
# Ana hands in a zip, and Bo two loose files.
DOWNLOADS = {
    "Moodle": {
        "Ana Ruiz_1001_assignsubmission_file_/spades.zip": PROJECT,
        "Ana Ruiz_1001_assignsubmission_onlinetext_/onlinetext.html": "Sorry it is late",
        "Bo Li_1002_assignsubmission_file/main.py": MAIN,
        "Bo Li_1002_assignsubmission_file/strategy.py": PYTHON,
    },
    "Moodle without folders": {
        "Ana Ruiz_1001_assignsubmission_file_spades.zip": PROJECT,
        "Bo Li_1002_assignsubmission_file_main.py": MAIN,
        "Bo Li_1002_assignsubmission_file_strategy.py": PYTHON,
    },
    "Canvas": {
        "ruizana_LATE_51234_9900123_spades.zip": PROJECT,
        "libo_51235_9900124_main.py": MAIN,
        "libo_51235_9900125_strategy-1.py": PYTHON,
    },
    "Blackboard": {
        "Project 1_aruiz_attempt_2030-06-28-09-00-00_spades.zip": "an earlier attempt",
        "Project 1_aruiz_attempt_2030-06-29-17-59-01_spades.zip": PROJECT,
        "Project 1_aruiz_attempt_2030-06-29-17-59-01.txt": "a receipt",
        "Project 1_bli_attempt_2030-06-29-10-00-00_main.py": MAIN,
        "Project 1_bli_attempt_2030-06-29-10-00-00_strategy.py": PYTHON,
    },
    "Brightspace": {
        "1001-77 - Ana Ruiz - Jun 29, 2030 1005 AM/spades.zip": "an earlier attempt",
        "1001-77 - Ana Ruiz - Jun 29, 2030 105 PM/spades.zip": PROJECT,
        "1002-77 - Bo Li - Jun 29, 2030 900 AM/main.py": MAIN,
        "1002-77 - Bo Li - Jun 29, 2030 900 AM/strategy.py": PYTHON,
        "index.html": "",
    },
    "Gradescope": {
        "assignment_44_export/submission_metadata.yml": METADATA,
        "assignment_44_export/submission_90011/spades.zip": PROJECT,
        "assignment_44_export/submission_90012/main.py": MAIN,
        "assignment_44_export/submission_90012/strategy.py": PYTHON,
    },
    "GitHub": {
        "lab-1-submissions/lab-1-ana-r/spades.zip": PROJECT,
        "lab-1-submissions/lab-1-ana-b/main.py": MAIN,
        "lab-1-submissions/lab-1-ana-b/strategy.py": PYTHON,
    },
}
STUDENTS = {
    "Canvas": {"ruizana", "libo"},
    "Blackboard": {"aruiz", "bli"},
    "GitHub": {"lab-1-ana-r", "lab-1-ana-b"},
}


def read(arena, bots=("entries/*",)):
    return read_tournament(arena.folder / arena.tournament(bots))


@pytest.mark.parametrize("site", DOWNLOADS)
@pytest.mark.parametrize("place", ["entries/", "entries/download/", "entries/download.zip"])
def test_each_student_in_a_download_is_an_entrant(arena, site, place):
    if place.endswith(".zip"):
        arena.write(place, zipped(DOWNLOADS[site]))
    else:
        for name, content in DOWNLOADS[site].items():
            arena.write(place + name, content)
    entries = read(arena).entries
    assert {entry.name for entry in entries} == STUDENTS.get(site, {"Ana Ruiz", "Bo Li"})
    assert {entry.receipt.site for entry in entries} == {site.split()[0]}
    for bot in map(admit, entries):
        assert (bot.main, files_of(bot)) == ("main.py", ["main.py", "strategy.py"])


def test_a_download_is_ranked_and_one_student_in_it_can_be_checked(arena):
    arena.write("entries/CS101.zip", zipped(DOWNLOADS["Moodle"]))
    file = arena.tournament(["entries/*"], limits={"sandbox": "auto"})
    done = arena("run", file)
    assert "Ana Ruiz" in done.stdout and "onlinetext" in done.stderr
    assert [game["faults"] for game in arena.export()] == [[], []]
    report = arena.json("check", "entries/CS101.zip/bo li", "--for", file)
    assert (report["bot"], report["passed"]) == ("Bo Li", True)


def test_a_new_download_changes_only_the_students_who_handed_in_again(arena):
    def fingerprints(files):
        arena.write("entries/CS101.zip", zipped(files))
        return {entry.name: admit(entry).fingerprint for entry in read(arena).entries}

    before = fingerprints(DOWNLOADS["Moodle"])
    after = fingerprints(DOWNLOADS["Moodle"] | {"Bo Li_1002_assignsubmission_file/new.py": ""})
    assert [name for name in before if before[name] != after[name]] == ["Bo Li"]


def test_namesakes_are_two_entrants(arena):
    for number in (1001, 1002):
        arena.write(f"entries/Bo Li_{number}_assignsubmission_file/bot.py", PYTHON)
    assert [entry.name for entry in read(arena).entries] == ["Bo Li (1001)", "Bo Li (1002)"]


def test_a_bot_whose_data_is_named_like_a_hand_in_is_one_bot(arena):
    arena.write("entries/ada/bot.py", PYTHON), arena.write("entries/ada/net_128_256_final.npy", "")
    assert [entry.name for entry in read(arena).entries] == ["ada"]


def test_clutter_is_passed_over_with_a_note_and_a_broken_bot_is_not(arena):
    clutter = ["brief.pdf", "marks.xlsx", "marks.csv", "ada.zip:Zone.Identifier", "feedback/a.docx"]
    for name in [*clutter, "ada.zip", "bo.py.txt", "cy.rar"]:
        arena.write(f"entries/{name}", "x")
    tournament = read(arena)
    assert [entry.name for entry in tournament.entries] == ["ada", "bo.py", "cy"]
    (note,) = tournament.notes
    assert all(name.partition("/")[0] in note for name in clutter)


@pytest.mark.parametrize(
    "copy", ["frank (1).zip", "frank(2).zip", "frank - Copy.zip", "frank copy"]
)
def test_a_second_copy_is_pointed_out(arena, copy):
    arena.write("entries/frank.zip", PROJECT), arena.write(f"entries/{copy}", PROJECT)
    (note,) = read(arena).notes
    assert copy in note and "frank.zip" in note


def attempts(*dates):
    return [f"1001-77 - Mary-Ann Ruiz - {date} - bot.py" for date in dates]


def attempted(*dates):
    return hand_ins_among(Path("/absent"), attempts(*dates)).hand_ins


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("Sep 30, 2030 1159 PM", "Oct 1, 2030 1205 AM"),
        ("Aug 30, 2030 905 AM", "Sept 2, 2030 905 AM"),
        ("Oct 1, 2030 1205 PM", "Oct 1, 2030 105 PM"),
        ("Oct. 1, 2030 1005 a.m.", "Oct. 1, 2030 105\u202fp.m."),
        ("30 September, 2030 905 AM", "01 October, 2030 905AM"),
        ("September 30, 2030 905 AM", "October 1, 2030 905 AM"),
        ("1 October 2030 905", "1 October 2030 1305"),
        ("2030-10-01 905", "2030-10-01 1305"),
    ],
)
def test_the_latest_attempt_plays_however_brightspace_spells_its_date(earlier, later):
    (hand_in,) = attempted(later, earlier)
    assert (hand_in.student, hand_in.earlier) == ("Mary-Ann Ruiz", attempts(earlier))
    assert hand_in.parts == {attempts(later)[0]: "bot.py"}


@pytest.mark.parametrize("date", ["Okt 1, 2030 905 AM", "1 oktober 2030 905", "01-10-2030 0905"])
def test_a_date_that_cannot_be_read_is_refused_only_if_it_decides_what_plays(date):
    (hand_in,) = attempted(date)
    assert hand_in.student == "Mary-Ann Ruiz"
    with pytest.raises(InputError, match=f"Mary-Ann Ruiz handed in 2 times, and the date `{date}`"):
        attempted("Sep 30, 2030 905 AM", date)


def put(arena, place, files):
    """`files` may be only names, and each is then a bot."""
    files = files if isinstance(files, dict) else {name: f"{PYTHON}# {name}" for name in files}
    if place.endswith(".zip"):
        return arena.write(place, zipped(files))
    for name, content in files.items():
        arena.write(f"{place}/{name}", content)


def github(login):
    return Receipt("GitHub", (Sender(login=login),))


NOON = datetime(2030, 6, 29, 12)
BB = "Lab_1_{}_attempt_2030-06-29-12-00-00{}".format
RECEIPTS = {
    "Canvas": (
        ["ruizana_LATE_1001_5001_bot.py", "red_team_1002_5002_bot.py", "शर्मा_1003_5003_bot.py"],
        {
            "ruizana": Receipt("Canvas", (Sender("ruizana", "1001"),), is_late=True),
            "red_team": Receipt("Canvas", (Sender("red_team", "1002"),)),
            "शर्मा": Receipt("Canvas", (Sender("शर्मा", "1003"),)),
        },
    ),
    "Canvas, anonymous": (
        ["anon_a1B2c_5001_bot.py", "anon_a1B2c_5002_more.py", "LATE_anon_12345_5003_bot.py"],
        {
            "anon_a1B2c": Receipt("Canvas", (Sender("anon_a1B2c"),)),
            "anon_12345": Receipt("Canvas", (Sender("anon_12345"),), is_late=True),
        },
    ),
    "Moodle, anonymous and the default group": (
        ["Participant_71_assignsubmission_file/bot.py", "Default group_assignsubmission_file/a.py"],
        {
            "Participant": Receipt("Moodle", (Sender("", "71"),)),
            "Default group": Receipt("Moodle", (), "Default group"),
        },
    ),
    "Moodle, with a copy for each member": (
        {
            "g-1-Ana Ruiz_71_assignsubmission_file_/bot.py": PYTHON,
            "g-1-Jo-Ann Li_72_assignsubmission_file_/bot.py": PYTHON,
        },
        {
            "g-1-Ana Ruiz": Receipt("Moodle", (Sender("Ana Ruiz", "71"),), "g-1"),
            "g-1-Jo-Ann Li": Receipt("Moodle", (Sender("Jo-Ann Li", "72"),), "g-1"),
        },
    ),
    "Moodle, with hyphens that are no group's": (
        ["Jo-Ann Li_71_assignsubmission_file/bot.py", "Jo-Beth Ek_72_assignsubmission_file/bot.py"],
        {
            "Jo-Ann Li": Receipt("Moodle", (Sender("Jo-Ann Li", "71"),)),
            "Jo-Beth Ek": Receipt("Moodle", (Sender("Jo-Beth Ek", "72"),)),
        },
    ),
    "Blackboard, whose logins end alike": (
        {
            BB("a_ruiz", ".txt"): "Name: Ana Ruíz (a_ruiz)\r\nAssignment: Lab_1\r\n",
            BB("a_ruiz", "_bot.py"): PYTHON,
            BB("b_ruiz", "_bot.py"): PYTHON,
            BB("Red team", "_bot.py"): PYTHON,
        },
        {
            "ruiz (a_ruiz)": Receipt("Blackboard", (Sender("Ana Ruíz", login="a_ruiz"),), "", NOON),
            "ruiz (b_ruiz)": Receipt("Blackboard", (Sender(login="b_ruiz"),), "", NOON),
            "Red team": Receipt("Blackboard", (), "Red team", NOON),
        },
    ),
    "Brightspace, where a group's members take turns": (
        [
            "9-77 - Red - Ana Ruiz - Jun 29, 2030 900 AM/bot.py",
            "9-77 - Red - Bo Li - Jun 29, 2030 1200 PM/bot.py",
        ],
        {"Red - Bo Li": Receipt("Brightspace", (Sender("Bo Li"), Sender("Ana Ruiz")), "Red", NOON)},
    ),
    "Gradescope, with a pair": (
        {
            "submission_metadata.yml": METADATA.replace(
                "  - :name: Bo Li", "  - :name: No\n    :sid: 007\n  - :name: Bo Li"
            ).replace("17:59:01.938335000", "12:00:00.000000000"),
            "submission_90011/bot.py": PYTHON,
            "submission_90012/bot.py": PYTHON,
        },
        {
            "Ana Ruiz": Receipt(
                "Gradescope",
                (Sender("Ana Ruiz", school_id="0071", email="aruiz@example.edu"),),
                time=NOON.replace(tzinfo=UTC),
            ),
            "Bo Li & No": Receipt(
                "Gradescope",
                (Sender("No", school_id="007"), Sender("Bo Li", email="bli@example.edu")),
                time=NOON.replace(hour=10, tzinfo=UTC),
            ),
        },
    ),
    "GitHub's clones, in a folder of any name": (
        [f"lab-1-team-{n}/{file}" for n in "ab" for file in ("bot.py", ".git/HEAD")],
        {"lab-1-team-a": github("team-a"), "lab-1-team-b": github("team-b")},
    ),
}


@pytest.mark.parametrize("how", RECEIPTS)
@pytest.mark.parametrize("place", ["entries/download", "entries/download.zip"])
def test_a_receipt_has_all_that_the_download_says(arena, how, place):
    files, receipts = RECEIPTS[how]
    put(arena, place, files)
    assert {entry.name: entry.receipt for entry in read(arena).entries} == receipts
    for name, receipt in receipts.items():
        assert entry_at(arena.folder / place / name).receipt == receipt


@pytest.mark.parametrize("site", DOWNLOADS)
def test_a_hand_in_that_is_named_by_its_path_has_its_receipt(arena, site):
    put(arena, "entries", DOWNLOADS[site])
    for entry in read(arena).entries:
        alone = entry_at(entry.own_paths[0], "mine")
        assert (alone.name, alone.receipt, alone.is_a_strangers) == ("mine", entry.receipt, True)


def test_folders_in_entries_keep_their_names_and_gain_receipts(arena):
    put(arena, "entries", ["spades-wiz-kid/bot.py", "spades-dee/bot.py", "late/bot.py"])
    receipts = {"late": None, "spades-dee": github("dee"), "spades-wiz-kid": github("wiz-kid")}
    assert {entry.name: entry.receipt for entry in read(arena).entries} == receipts
    assert entry_at(arena.folder / "entries/spades-dee").receipt == github("dee")

    put(arena, "export", {"submission_metadata.yml": METADATA, "submission_90011/bot.py": PYTHON})
    (entry,) = read(arena, ["export/*"]).entries
    assert (entry.name, entry.receipt.senders[0].name) == ("submission_90011", "Ana Ruiz")


def test_an_authors_own_clones_need_no_sandbox(arena):
    put(arena, "code", [f"spades-v{n}/{file}" for n in "12" for file in ("bot.py", ".git/HEAD")])
    assert not entry_at(arena.folder / "code/spades-v1").is_a_strangers


@pytest.mark.parametrize(
    "text", ["a: [", "[" * 50_000, "- a", METADATA.replace("2030-06-29 17", "soon")], ids=len
)
def test_metadata_that_cannot_be_read_is_refused(arena, text):
    put(arena, "entries/x.zip", {"submission_metadata.yml": text, "submission_1/bot.py": PYTHON})
    with pytest.raises(InputError, match=r"submission_metadata\.yml can't be read"):
        read(arena)


UUID = "3f2c1a9e-7b41-4c55-9d0e-2a6b8c1d4e5f"


@pytest.mark.parametrize("place", ["entries", "entries/submissions.zip"])
def test_canvas_s_numbers_are_taken_off_and_a_student_s_are_kept(arena, place):
    own = {
        f"bot-{UUID}.py": "bot.py",
        "strategy-7.py": "strategy.py",
        "LICENSE-1": "LICENSE",
        "book-1.json.gz": "book.json.gz",
        "model-2.json": "model-2.json",
        "net-3-1.bin": "net-3.bin",
        "layer-1.npy": "layer-1.npy",
        "layer-2.npy": "layer-2.npy",
    }
    files = {f"libo_1001_500{n}_{name}": "" for n, name in enumerate(own)}
    files[f"libo_1001_5000_bot-{UUID}.py"] = PYTHON + "open('model-2.json'), open('net-3.bin')"
    put(arena, place, files)
    (entry,) = read(arena).entries
    assert files_of(admit(entry)) == sorted(own.values())


SPEAKS = "import sys\nfor line in sys.stdin: print('legal')\n"
PACKED = zipped({"bot.py": SPEAKS})
CLASSES = {
    "one has the main name": {"al/bot.py": SPEAKS, "bo/mine.py": SPEAKS, "cy/x/bot.py": SPEAKS},
    "one is not zipped": {"al.py": SPEAKS, "bo.zip": PACKED, "cy/work.zip": PACKED},
    "beside the starter": {"bot.py": SPEAKS} | {f"{n}/bot.py": SPEAKS for n in ("al", "bo", "cy")},
    "two with numbers": {"sub_90011/bot.py": SPEAKS, "sub_90012/player.py": SPEAKS},
    "loose files": {f"{name}.py": SPEAKS for name in ["bot", *"abcdefg"]},
    "only parts": {"al/bot.py": SPEAKS} | {f"{n}/strategy.py": "" for n in ("al", "bo", "cy")},
    "a site's, with the teacher's script": {
        "main.py": SPEAKS,
        "ruizana_1001_5001_bot.py": SPEAKS,
        "libo_1002_5002_bot.py": SPEAKS,
    },
    "a site's, zipped again": {"download.zip": zipped(DOWNLOADS["Gradescope"] | {
        "assignment_44_export/submission_90012/strategy.py": SPEAKS
    })},
}  # fmt: skip


@pytest.mark.parametrize("how", CLASSES)
def test_many_hand_ins_never_play_as_one_bot(arena, how):
    put(arena, "entries/class.zip", CLASSES[how])
    (entry,) = read(arena).entries
    with pytest.raises(InputError, match="bots side by side"):
        admit(entry)


def test_one_author_may_keep_other_bots_beside_the_one_that_plays(arena):
    versions = {f"v{n}/bot.py": SPEAKS for n in "123"} | {"bot.py": SPEAKS}
    put(arena, "entries/Bo Li_72_assignsubmission_file", versions)
    put(arena, "entries/told", versions | {"bot.toml": 'command = "python3 bot.py"'})
    put(arena, "entries/few", dict.fromkeys(["bot.py", "a.py", "b.py", "v1/bot.py"], SPEAKS))
    assert [admit(entry).main for entry in read(arena).entries] == ["bot.py", "bot.py", "bot.toml"]
