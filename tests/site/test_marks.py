"""From a course site's download and its roster to a sheet of marks, with no site."""

import csv
import io
from pathlib import Path

import pytest

from arena.bots.source.finding import entries_among
from arena.contest.organiser.marks import marks_of_run
from arena.contest.organiser.matching import match_hand_ins
from arena.contest.organiser.roster import read_roster
from arena.tournament.config.file import read_tournament
from tests.site.hosting import BOT, zipped

MOODLE = "{}_{}_assignsubmission_file_bot.py".format
CANVAS = "{}_{}_880011_bot.py".format
# The roster, the files, and then each student's entrant, or ? for one who is in doubt.
CLASSES = {
    "Moodle's worksheet tells namesakes apart, though only one has handed in": (
        "Identifier,Full name\nParticipant 71,Wei Chen\nParticipant 72,Wei Chen",
        [MOODLE("Wei Chen", 72)],
        [None, "Wei Chen"],
    ),
    "the school's ids are not Moodle's": (
        "First name,Last name,ID\nWei,Chen,4\nWei,Chen,5\nBo,Ek,72\nAna,Ruiz,73",
        [MOODLE("Wei Chen", 71), MOODLE("Ana Ruiz", 72), MOODLE("Bo Ek", 73)],
        ["?", "?", "Bo Ek", "Ana Ruiz"],
    ),
    "an id that contradicts a name is not outvoted by those that agree": (
        "Name,ID\nAl,71\nBo,72\nCy,73\nDi,74\nEd,75",
        [*map(MOODLE, ["Al", "Bo", "Cy", "Di"], [71, 72, 73, 75])],
        ["Al", "Bo", "Cy", "?", "?"],
    ),
    "nor is one that agrees outvoted by those that do not": (
        "Name,ID\nWei Chen,71\nWei Chen,5\nBo,72\nAl,73",
        [*map(MOODLE, ["Wei Chen", "Al", "Bo"], [71, 72, 73])],
        ["?", "?", "?", "?"],
    ),
    "anonymous marking": (
        "Identifier,Grade\nParticipant 71,\nParticipant 72,\nParticipant 73,",
        [MOODLE("Participant", 73), MOODLE("Participant", 71)],
        ["Participant (71)", None, "Participant (73)"],
    ),
    "Canvas, with a changed name, and a namesake who has left": (
        'Student,ID\n"Ek, Bo",401\n"Ruiz, Ana",402\n"Chen, Wei",403\n"Li, Cy",405\n"Wu, Di",406',
        [*map(CANVAS, ["ekbo_LATE", "ortizana", "chenwei", "licy", "wudi"],
              [401, 402, 404, 405, 406])],
        ["ekbo", "ortizana", None, "licy", "wudi"],
    ),
    "Canvas, with accents kept, taken off or dropped": (
        "Name\nZoe\u0308 Müller\nJosé García López\nSeán O'Brien",
        [CANVAS("müllerzoë", 401), CANVAS("garcialopezjose", 402), CANVAS("obriensen", 403)],
        ["müllerzoë", "garcialopezjose", "obriensen"],
    ),
    "files named by hand, and Blackboard's": (
        "Name,Email,No\nAmy Lee,al@x.edu,07\nMay Lee,ml@x.edu,8\nBo Ek,be@x.edu,09\nCy,c@x.edu,1",
        ["amy_lee.py", "08.py", "Task 1_be_attempt_2030-06-01-10-00-00_bot.py", "nobody.py"],
        ["amy_lee", "08", "be", None],
    ),
    "two files from one student": ("Name\nFrank", ["frank.py", "frank (1).py"], ["?"]),
    "the teacher says, and a pair shares a bot": (
        "Name,Bot\nWei Chen,Wei Chen (72)\nWei Chen,\nBo,pair\nCy,Pair\nDi,absent",
        [MOODLE("Wei Chen", 71), MOODLE("Wei Chen", 72), "pair.py"],
        ["Wei Chen (72)", "Wei Chen (71)", "pair", "pair", "?"],
    ),
}  # fmt: skip


@pytest.mark.parametrize("how", CLASSES)
def test_a_hand_in_goes_to_its_student_or_to_nobody(how):
    text, files, wanted = CLASSES[how]
    students = read_roster(text.encode(), "r.csv").students
    entries = entries_among([Path("/absent", name) for name in files], print)
    matches = match_hand_ins(students, {entry.name: entry for entry in entries})
    found = ["?" if n in matches.in_doubt else matches.entrants.get(n) for n in range(len(wanted))]
    assert found == wanted
    assert bool(matches.notes) == ("?" in wanted or len(set(wanted) - {None}) < len(files))


def test_a_download_and_a_roster_give_a_row_for_each_student(arena):
    def marks(*roster):
        done = arena("contest", "marks", "t.toml", *roster)
        return list(csv.DictReader(io.StringIO(done.stdout))), done.stderr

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
    (arena.folder / "results/t.db.site").rename(arena.folder / "gone")
    assert marks("r.csv") == (sheet, notes)


def test_a_game_against_two_opponents_is_one_game_in_the_interval(arena):
    bots = [{"name": name, "path": "random"} for name in ("a", "b")]
    broken = {"name": "c", "command": "false"}
    arena("run", arena.tournament([*bots, broken], games=3, rules={"players": 3}), "--jobs", 1)
    tournament = read_tournament(arena.folder / "t.toml")
    table = marks_of_run(tournament, arena.folder / "results/t.db", None)
    row = dict(zip(table.headers, table.rows[-1], strict=True))
    assert (row["games"], row["score"], row["score_high"]) == (3, 0, 0.5615)  # Wilson's, for 0 of 3
