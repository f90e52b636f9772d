"""Whose each hand-in is."""

from pathlib import Path

import pytest

from arena.bots.source.finding import entries_among
from arena.bots.source.receipt import Receipt, Sender
from arena.course.matching import match_hand_ins
from arena.course.roster import read_roster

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
    "nor do they tell namesakes apart, unless every other name bears them out": (
        "Name,ID\nWei Chen,71\nWei Chen,5\nBo,72\nAl,73",
        [*map(MOODLE, ["Wei Chen", "Al", "Bo"], [71, 72, 73])],
        ["?", "?", "Bo", "Al"],
    ),
    "in the site's own roster, an id and a name that disagree leave both in doubt": (
        "Identifier,Full name\nParticipant 71,Al\nParticipant 72,Bo\nParticipant 73,Cy",
        [MOODLE("Al", 71), MOODLE("Bo", 73)],
        ["Al", "?", "?"],
    ),
    "a Moodle group's number is no student's": (
        "id,name\n1,Ana Ruiz\n2,Ben Ode", [MOODLE("Red team", 2)], ["?", "?"],
    ),
    "not even in the worksheet, whose groups are evidence": (
        "Identifier,Full name,Group\nParticipant 1,Al,Red\nParticipant 2,Bo,Blue\n"
        "Participant 3,Cy,Red",
        [MOODLE("Red", 2)],
        ["Red", None, "Red"],
    ),
    "a group that is a whole section makes no team": (
        "Name,Group\nAl,Monday\nBo,Monday", [MOODLE("Al", 1)], ["Al", None],
    ),
    "Canvas names one member of a group, so the others are in doubt": (
        'Student,ID\n"Ruiz, Ana",401\n"Ode, Ben",402', [CANVAS("redteam", 401)], ["redteam", "?"],
    ),
    "until the roster has the teams": (
        'Student,ID,Team\n"Ruiz, Ana",401,A\n"Ode, Ben",402,A\n"Li, Cy",403,B',
        [CANVAS("redteam", 401)],
        ["redteam", "redteam", None],
    ),
    "a team with two bots": (
        "Name,Team\nAl,A\nBo,A\nCy,B\nDi,B", ["al.py", "bo.py", "b.py"], ["?", "?", "b", "b"],
    ),
    "a mark in a gradebook is no id": (
        'Student,ID,Quiz (12)\n"Ruiz, Ana",401,10\n"Ode, Ben",402,9', ["10.py"], [None, None],
    ),
    "accents spelt out, made plain, or lost in some other way": (
        "Name\nJörg Müßig\nŁukasz Bjørn\nЮлия Шилд\nNguyễn Thị Ánh\n王伟\nBo Ek",
        ["joerg_muessig.py", "lukasz-bjorn.py", "shild_yuliya.py", "nguyen_anh.py"],
        ["joerg_muessig", "lukasz-bjorn", "shild_yuliya", "?", "?", None],
    ),
    "naming a bot in a partner's row leaves it its sender's too": (
        "Name,Bot\nAl,\nBo,Al", [MOODLE("Al", 71)], ["Al", "Al"],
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
        ["ekbo", "ortizana", "?", "licy", "wudi"],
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
    matches = match_hand_ins(students, {entry.name: entry.receipt for entry in entries})
    found = {n: match.entrant for n, match in matches.found.items()} | dict.fromkeys(
        matches.doubts, "?"
    )
    assert [found.get(number) for number in range(len(students))] == wanted


def test_it_says_how_each_was_matched():
    text = (
        "Name,Email,SID,github_username,Team\nAl,a@x,,,\nBo,,07,,\nCy,,,cy9,T\nDi,,,,T\nEd Ñu,,,,"
    )
    pair = (Sender("Alan", email="A@x"), Sender("Robert", school_id="7"))
    hand_ins = {
        "pair": Receipt("Gradescope", pair),
        "spades-cy9": Receipt("GitHub", (Sender(login="cy9"),)),
        "ed_nu": None,
    }
    matches = match_hand_ins(read_roster(text.encode(), "r.csv").students, hand_ins)
    assert list(matches.found.values()) == [
        ("pair", "email"), ("pair", "student id"), ("spades-cy9", "GitHub login"),
        ("spades-cy9", "team"), ("ed_nu", "name, but for accents"),
    ]  # fmt: skip
    assert not matches.notes


def test_folders_that_share_a_start_are_matched_by_their_whole_names_first():
    clones = {f"ana-{end}": Receipt("GitHub", (Sender(login=end),)) for end in ("ruiz", "li")}
    students = read_roster(b"name\nAna Li\nAna Ruiz\nLi", "r.csv").students
    found = match_hand_ins(students, clones).found
    assert {number: each.entrant for number, each in found.items()} == {0: "ana-li", 1: "ana-ruiz"}
