"""A course site's download, and whatever else lands in entries/."""

import pytest

from arena.bots.bot import admit
from arena.bots.source.downloads import sort_hand_ins
from arena.errors import InputError
from arena.tournament.config.file import read_tournament
from tests.bots.source.packing import PYTHON, files_of, zipped

MAIN = "import strategy\nstrategy.main()\n"
PROJECT = zipped({"spades/main.py": MAIN, "spades/strategy.py": PYTHON})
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
}
STUDENTS = {"Canvas": {"ruizana", "libo"}, "Blackboard": {"aruiz", "bli"}}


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
    (hand_in,), _ = sort_hand_ins(attempts(later, earlier))
    assert (hand_in.student, hand_in.earlier) == ("Mary-Ann Ruiz", attempts(earlier))
    assert hand_in.parts == {attempts(later)[0]: "bot.py"}


@pytest.mark.parametrize("date", ["Okt 1, 2030 905 AM", "1 oktober 2030 905", "01-10-2030 0905"])
def test_a_date_that_cannot_be_read_is_refused_only_if_it_decides_what_plays(date):
    (hand_in,), _ = sort_hand_ins(attempts(date))
    assert hand_in.student == "Mary-Ann Ruiz"
    with pytest.raises(InputError, match=f"Mary-Ann Ruiz handed in 2 times, and the date `{date}`"):
        sort_hand_ins(attempts("Sep 30, 2030 905 AM", date))
