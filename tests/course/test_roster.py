"""Rosters, as spreadsheets and course sites save them."""

import io
import zipfile

import openpyxl
import pytest

from arena.course.roster import Columns, ids_of, read_roster
from arena.errors import InputError

pytestmark = pytest.mark.quick


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def zip_bomb():
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(51_000_000))
    return saved.getvalue()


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
    "a workbook, with a title": workbook(
        ["CS 1"], [], ["Name", "ID"], ["Zoë Ruiz", 7], ["Bo Li", 8]
    ),
    "Spanish": "Nombre;Apellidos\nZoë;Ruiz\nBo;Li\n".encode("cp1252"),
    "French": "Nom,Prénom,Adresse de courriel\nRuiz,Zoë,z@x\nLi,Bo,b@x\n".encode(),
    "Moodle in German": (
        'ID,"Vollständiger Name"\nTeilnehmer/in1,"Zoë Ruiz"\nTeilnehmer/in2,"Bo Li"\n'
    ).encode(),
    "GitHub Classroom": (
        "identifier,github_username,github_id,name\nZoë Ruiz,z,1,zz\nBo Li,,,\n"
    ).encode(),
    "pasted from a chat": "```csv\nName,ID\nZoë Ruiz,1\nBo Li,2\n```\n".encode(),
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
        (b"PK\x03\x04", "can't be read as an Excel workbook"),
        (b"\xd0\xcf\x11\xe0", "save it as .xlsx or CSV"),
        (zip_bomb(), "unpacks to over"),
        (b"a,b\n1,2\n", "no column that looks like names"),
        (b"name,id\nada,1\n,2\n", "line 3"),
        (b'name,id\nada,1\n"bo,2\ncy,3\n', "line 3: a quotation mark"),
        (b"name\n" + b"x\n" * 2_500_000, "over the limit"),
    ],
    ids=range(9),
)
def test_what_is_no_roster_is_refused(content, words):
    with pytest.raises(InputError, match=words):
        read_roster(content, "r.csv")


def test_only_a_column_headed_team_or_one_that_is_chosen_makes_teams():
    def teams(heading, **chosen):
        text = f"Name,{heading}\nAna,Aces\nBen,-\n".encode()
        return [each.team for each in read_roster(text, "r.csv", Columns(**chosen)).students]

    assert teams("Team") == teams("Group", team="group") == ["Aces", ""]
    assert teams("Group") == ["", ""]
    with pytest.raises(InputError, match="no column `pair`"):
        teams("Group", team="pair")


def test_ids_are_known_by_their_kind_in_any_language():
    row = {"ID": "Teilnehmer/in501", "E-Mail-Adresse": "A@x.de", "Matrikelnummer": "007"}
    assert ids_of(row) == {"Moodle id": "501", "email": "a@x.de", "student id": "7"}
    assert ids_of({"Identifier": "ana7", "ID": "n/a", "OrgDefinedId": "#12"}) == {
        "student id": "12"
    }
