import csv
import io

import pytest

from arena.contest.ledger import Ledger
from arena.contest.organiser.invitations import WrongCode, invite_roster, join
from arena.contest.organiser.roster import read_roster
from arena.errors import InputError
from tests.site.hosting import contest_file, organiser_in

BOTH = ["Zoë Ruiz", "Bo Li"]
SAVED = {
    "Excel, CSV UTF-8": "\ufeffName,ID\r\nZoë Ruiz,007\r\nBo Li,8\r\n,\r\n".encode(),
    "Excel in German": "Vorname;Nachname;Note\r\nZoë;Ruiz;1,5\r\nBo;Li;2\r\n".encode("cp1252"),
    "Excel, Unicode text": "Name\tID\r\nZoë Ruiz\t1\r\nBo Li\t2\r\n".encode("utf-16"),
    "a separator line": "sep=|\nName|ID\nZoë Ruiz|1\nBo Li|2".encode(),
    "Numbers, with a title": "Table 1\nName,ID\nZoë Ruiz,1\nBo Li,2\n".encode(),
    "several titles": "# Exported today\n# CS 1\nName,ID\nZoë Ruiz,1\nBo Li,2\n".encode(),
    "an old Mac": "name\rZoë Ruiz\rBo Li\r".encode(),
    "Moodle": '"First name","Last name","Email address"\nZoë,Ruiz,z@x\nBo,Li,b@x\n'.encode(),
    "Canvas": (
        'Student,ID,Quiz\n    Points Possible,,10\nZoë Ruiz,1,\nBo Li,2,\n"Student, Test",3,\n'
    ).encode(),
    "a bare list": "Zoë Ruiz\nBo Li\n".encode(),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_roster_is_read_however_it_was_saved(how):
    assert [each.name for each in read_roster(SAVED[how], "r.csv").students] == BOTH


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "lists nobody"),
        (b"name,id\n", "lists nobody"),
        (b"PK\x03\x04", "save it as CSV"),
        (b"a,b\n1,2\n", "no column that looks like names"),
        (b"name,id\nada,1\n,2\n", "line 3"),
        (b'name,id\nada,1\n"bo,2\ncy,3\n', "line 3: a quotation mark"),
        (b"name\n" + b"x\n" * 2_500_000, "over the limit"),
    ],
    ids=range(7),
)
def test_what_is_no_roster_is_refused(content, words):
    with pytest.raises(InputError, match=words):
        read_roster(content, "r.csv")


def invited(organiser, text, **options):
    roster = read_roster(text.encode(), "r.csv")
    table = invite_roster(organiser.tournament, organiser.ledger, roster, print, **options)
    return {row[-2]: row[-1] for row in table.rows}


def test_the_command_prints_the_roster_with_tokens_that_work(arena):
    arena.write("Class list.CSV", 'Who;Note\n"Ruiz; Ana";=1+1\nBo;\n')
    done = arena("invite", contest_file(arena), "Class list.CSV", "--name-column", "who")
    rows, ledger = (
        list(csv.DictReader(io.StringIO(done.stdout))),
        Ledger(arena.folder / "results/t.db"),
    )
    assert [ledger.holder(row["token"]) for row in rows] == ["Ruiz; Ana", "Bo"]
    assert rows[0]["Note"] == "'=1+1"
    assert "absent.csv" in arena("invite", "t.toml", "absent.csv", status=2).stderr
    assert len(ledger.read().contestants) == 2


def test_a_later_roster_adds_students_and_knows_the_others_by_their_ids(arena):
    organiser = organiser_in(arena)
    first = invited(organiser, "name,id\nAna,1\nAna,2\n")
    assert list(first) == ["Ana", "Ana (2)"]
    second = invited(organiser, "name,id\nAna,3\nAna Ruiz,2\nAna,1\n")
    assert {name: bool(token) for name, token in second.items()} == {
        "Ana (3)": True, "Ana (2)": False, "Ana": False,
    }  # fmt: skip
    assert organiser.ledger.holder(first["Ana (2)"]) == "Ana (2)"
    invited(organiser, "name,id\nAna,1\n", new_tokens=True)
    assert organiser.ledger.holder(first["Ana"]) is None


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("name,id\nAna,001\nAna,002\n", "name,id\nAna,2\nAna,1\n"),
        ("name,email\nAna,a@x\nAna,b@x\n", "name,id,email\nAna,2,b@x\nAna,1,a@x\n"),
    ],
    ids=["without its zeros", "with another column of ids"],
)
def test_a_roster_that_was_saved_again_has_the_same_students(arena, before, after):
    organiser = organiser_in(arena)
    invited(organiser, before)
    assert list(invited(organiser, after).items()) == [("Ana (2)", ""), ("Ana", "")]


@pytest.mark.parametrize("text", ["name\nAna\nana\n", "name\nAna\nGreedy\n"])
def test_a_roster_with_a_clash_invites_nobody(arena, text):
    organiser = organiser_in(arena, ["greedy"])
    with pytest.raises(InputError):
        invited(organiser, text)
    assert not organiser.ledger.read().contestants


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
