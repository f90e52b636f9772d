"""People on a site: knowing them again, teams, tokens, and mending the list."""

import csv
import io
import os

import pytest

from arena.contest.ledger import Ledger
from arena.contest.organiser import people
from arena.contest.organiser.invitations import WrongCode, invite_roster, join
from arena.contest.organiser.marks import class_of_site
from arena.course.marks import marks_of
from arena.course.roster import Columns, read_roster
from arena.errors import InputError
from tests.site.hosting import bot_zip, contest_file, organiser_in, store


def invited(organiser, text, **columns):
    """Each row's entrant, token and the way in which it was matched."""
    roster = read_roster(text.encode(), "r.csv", Columns(**columns))
    table = invite_roster(organiser.tournament, organiser.ledger, roster, print).table
    return [dict(zip(table.headers, row, strict=True)) for row in table.rows]


def entrants(rows):
    return [(row["entrant"], row["matched_by"]) for row in rows]


def test_the_command_prints_the_roster_with_links_and_nobody_is_left_without_one(arena):
    def invite(*flags):
        done = arena("invite", "t.toml", "Class list.CSV", "--name-column", "who", *flags)
        assert done.stdout.startswith("\ufeff")  # for Excel
        return list(csv.DictReader(io.StringIO(done.stdout)))

    def holders(rows):
        return [Ledger(arena.folder / "results/t.db").holder(row["token"]) for row in rows]

    contest_file(arena)
    arena.write("Class list.CSV", 'Who;Note\n"Ruiz; Zoë";=1+1\nBo;\n')
    first = invite("--address", "https://example.org/spades")
    assert first[0]["Note"] == "'=1+1"
    assert first[1]["link"] == f"https://example.org/spades/sign-in.html#{first[1]['token']}"
    second = invite()
    assert holders(first) == holders(second) == ["Ruiz; Zoë", "Bo"]
    if os.path.exists("/dev/full"):
        with open("/dev/full", "w") as full:
            for who in (["Bo"], ["Class list.CSV", "--name-column", "who", "--new-tokens"]):
                failed = arena.start("invite", "t.toml", *who, stdout=full)
                assert "No space left" in failed.communicate()[1] and failed.returncode
        assert holders(first) == ["Ruiz; Zoë", "Bo"]
    third = invite("--new-tokens")
    assert holders(first + second + third) == [None] * 4 + ["Ruiz; Zoë", "Bo"]


# The first roster, a later one, and then each later row's entrant and what showed it.
LATER = {
    "namesakes, a newcomer and a longer name": (
        "name,id\nAna,1\nAna,2", "name,id\nAna,3\nAna Ruiz,2\nAna,1",
        [("Ana (3)", ""), ("Ana (2)", "id"), ("Ana", "id")],
    ),
    "one blank id changes nothing for the rest": (
        "name,id\nAna,1\nAna,2\nBo,3", "name,id\nAna,2\nAna,1\nBo,\nCy,",
        [("Ana (2)", "id"), ("Ana", "id"), ("Bo", "name"), ("Cy", "")],
    ),
    "without its zeros": (
        "name,id\nAna,001\nAna,002", "name,id\nAna,2\nAna,1", [("Ana (2)", "id"), ("Ana", "id")],
    ),
    "from another system, with other headings": (
        "Name,Email\nAna Ruiz,a@x\nBo Ek,b@x",
        'Student,ID,E-mail\n"Ortiz, Ana",7,A@x\n"Ek, Bo",8,',
        [("Ana Ruiz", "email"), ("Bo Ek", "name")],
    ),
    "Canvas's ids are not the school's": (
        "name,id\nAna,1\nAna,2\nBo,3", "Student,ID,SIS User ID\nAna,3,2\nAna,4,1\nBo,1,",
        [("Ana (2)", "name and id"), ("Ana", "name and id"), ("Bo", "name")],
    ),
    "a name that had been garbled": (
        "name,id\nZoÃ« MÃ¼ller,1", "name,id\nZoë Müller,1", [("ZoÃ« MÃ¼ller", "id")],
    ),
    "a team gains a member, and one moves": (
        "name,team\nAna,Aces\nBo,Aces\nCy,Kings",
        "name,team\nAna,aces.\nBo,Kings\nCy,Kings\nDi,Aces",
        [("Aces", "name"), ("Kings", "name"), ("Kings", "name"), ("Aces", "")],
    ),
    "a member goes on alone": (
        "name,team\nAna,Reds\nBo,Reds", "name,team\nAna,Reds\nBo,Bo",
        [("Reds", "name"), ("Bo", "name")],
    ),
    "a roster with no teams changes none": (
        "name,team\nAna,Reds\nBo,Reds", "name\nAna\nBo", [("Reds", "name"), ("Reds", "name")],
    ),
    "a team that is named like a student": ("name\nAna", "name,team\nBo,Ana", [("Ana (2)", "")]),
}  # fmt: skip


@pytest.mark.parametrize("how", LATER)
def test_a_later_roster_knows_people_again_only_on_evidence(arena, how):
    first, later, wanted = LATER[how]
    organiser = organiser_in(arena)
    invited(organiser, first)
    assert entrants(invited(organiser, later)) == wanted


# The first roster, a later one, and what its refusal must name.
CONFLICTS = {
    "a second section reuses ids": ("name,id\nAna Ruiz,1", "name,id\nCy Li,1", "Cy Li.*Ana Ruiz"),
    "with one first name": ("name,id\nAna Ruiz,1", "name,id\nAna Li,1", "Ana Li.*Ana Ruiz"),
    "with one name": ("name,id,email\nAna,1,a@x", "name,id,email\nAna,1,b@x", "another email"),
    "ids of two people": (
        "name,id,email\nAna,1,a@x\nBo,2,b@x", "name,id,email\nAna,2,a@x", "email of Ana.*id of Bo",
    ),
    "no way to tell namesakes": ("name,id\nAna,1\nAna,2", "name\nAna", "could be Ana .* or Ana"),
    "two rows for one person": ("name\nAna", "name,id\nAna,1\nAna,2", "line 2 .* line 3"),
    "one id twice": ("name\nZed", "name,id\nAna,1\nBo,1", r"line 2 \(Ana\) and line 3 \(Bo\)"),
    "one name twice": ("name\nZed", "name\nAna\nana", "line 2 .* line 3"),
    "a house bot's name": ("name\nZed", "name\nAna\nGreedy", "already has a bot named greedy"),
    "a blank where a team was": (
        "name,team\nAna,Reds\nBo,Reds", "name,team\nAna,Reds\nBo,", "Bo has nothing.*is in Reds",
    ),
    "another section's team": ("name,team\nAna,1", "name,team\nBo,1", "Bo is in 1, and so is Ana"),
}  # fmt: skip


@pytest.mark.parametrize("how", CONFLICTS)
def test_a_conflict_names_both_rows_and_changes_nothing(arena, how):
    first, later, words = CONFLICTS[how]
    organiser = organiser_in(arena, ["greedy"])
    invited(organiser, first)
    before = organiser.ledger.read()
    with pytest.raises(InputError, match=words):
        invited(organiser, later)
    assert organiser.ledger.read() == before


def test_each_member_of_a_team_has_a_token_of_their_own(arena):
    organiser = organiser_in(arena)
    rows = invited(organiser, "Name,Pair\nAna,Aces\nBo,Aces\nCy,", name="Name", team="Pair")
    assert len({row["token"] for row in rows}) == 3
    assert [organiser.ledger.holder(row["token"]) for row in rows] == ["Aces", "Aces", "Cy"]
    store(organiser, "Cy", bot_zip())
    with pytest.raises(InputError, match="leave the uploads of Cy with nobody"):
        invited(organiser, "Name,Team\nAna,Aces\nCy,Aces")

    people.rename(organiser, "aces", "Deuces")
    people.rename(organiser, "Bo", "Bo Ek")
    assert entrants(invited(organiser, "Name,Team\nBo,Aces\nDi,Aces")) == [
        ("Deuces", "name"), ("Deuces", ""),
    ]  # fmt: skip
    with pytest.raises(InputError, match="more than one person"):
        people.remove(organiser, "Deuces")
    people.remove(organiser, "Bo Ek")
    assert [organiser.ledger.holder(row["token"]) for row in rows] == ["Deuces", None, "Cy"]


@pytest.mark.parametrize(
    ("teams", "in_doubt"),
    [
        (["Reds", "reds", ""], []),
        (["Team 1", "Team 1", "Team 2"], []),
        (["Reds", "", ""], ["Bo"]),
        (["Reds", "Reds", "Reds"], ["Cy"]),
    ],
)
def test_nobody_is_marked_while_the_roster_and_the_site_differ_on_their_team(
    arena, teams, in_doubt
):
    organiser = organiser_in(arena)
    invited(organiser, "name,team\nAna,Reds\nBo,Reds\nCy,")
    store(organiser, "Reds", bot_zip())
    rows = (f"{name},{team}\n" for name, team in zip(["Ana", "Bo", "Cy"], teams, strict=True))
    roster = read_roster(f"name,team\n{''.join(rows)}".encode(), "r.csv")
    lines = [row.line for row in marks_of(class_of_site(organiser, roster)).rows]
    doubted = [line for line in lines if line.status == "unmatched"]
    assert [line.student.name for line in doubted] == in_doubt
    assert all("`arena invite`" in line.why and line.not_final for line in doubted)


def test_a_student_from_canvas_is_known_by_their_login_and_listed_apart(arena):
    organiser = organiser_in(arena)
    invited(organiser, 'Student,ID,SIS Login ID\n"Ruiz, Ana",1,aruiz\n"Ek, Bo",2,bek')
    assert organiser.named("ARuiz", organiser.ledger.read()) == "Ruiz, Ana"
    with pytest.raises(InputError, match="Ruiz, Ana; or Ek, Bo"):
        organiser.named("someone", organiser.ledger.read())


def test_nobody_inherits_a_removed_or_renamed_contestants_bot(arena):
    organiser = organiser_in(arena, ["greedy"])
    invited(organiser, "name,id\nAna,1\nBo,2\nTypo,3")
    files = [store(organiser, name, bot_zip()) for name in ("Ana", "Bo")]
    for name in ("Ana", "Typo"):
        people.remove(organiser, name)
    for taken in ("ana", "Greedy"):
        with pytest.raises(InputError, match="Choose another"):
            people.rename(organiser, "Bo", taken)
    people.rename(organiser, "Bo", "Bo Ek")
    later = invited(organiser, "name,id\nAna,4\nBo,5\nTypo,6")
    assert [row["entrant"] for row in later] == ["Ana (2)", "Bo", "Typo"]
    contents = organiser.ledger.read()
    assert list(contents.playing) == ["Bo Ek"]
    assert [organiser.ledger.path_of(each) for each in contents.uploads] == files


def test_a_join_code_lets_people_in_and_never_takes_a_name_over(arena):
    organiser = organiser_in(arena, ["greedy"])

    def joining(name, code):
        return join(organiser.tournament, organiser.ledger, name, code)

    with pytest.raises(WrongCode):
        joining("ada", "")
    code = organiser.new_join_code()
    name, token = joining(" ada ", code.upper().replace("-", " "))
    for taken in ("ADA", "greedy"):
        with pytest.raises(InputError, match="is taken"):
            joining(taken, code)
    assert organiser.ledger.holder(token) == name == "ada"
    organiser.new_join_code()
    with pytest.raises(WrongCode):
        joining("bo", code)
