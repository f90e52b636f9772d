"""What a draft keeps, whose it is, and what it refuses."""

import stat
import tarfile
import zipfile

import pytest

from arena import shipped
from arena.contest.ledger import Ledger
from arena.contest.organiser import files, invitations, people
from arena.contest.uploads import Refusal
from arena.contest.workbench import starts
from arena.contest.workbench.drafts import Drafts
from arena.contest.workbench.project import digest_of
from arena.course.roster import Columns, read_roster
from arena.web import editor
from tests.site.hosting import BOT, invite, organiser_in

MODEL = bytes(range(256)) * 2000
FROM_WINDOWS = f"# Zoë, café, très élégant\n{BOT}".replace("\n", "\r\n").encode("cp1252")


@pytest.fixture
def organiser(arena):
    return organiser_in(arena, ["greedy"])


def begin(organiser, name, opening=None):
    ledger = organiser.ledger
    person = ledger.person_with(invite(ledger, name))
    with opening or starts.from_kit(shipped.KITS / "python") as start:
        return person, Drafts(ledger).start(person, 0, start, ledger.folder)


def test_a_draft_of_an_upload_keeps_all_that_was_not_edited(organiser, tmp_path):
    script = zipfile.ZipInfo("mine/run.sh")
    script.external_attr = (stat.S_IFREG | 0o755) << 16
    with zipfile.ZipFile(upload := tmp_path / "mine.zip", "w") as archive:
        archive.writestr("mine/mine.py", FROM_WINDOWS)
        archive.writestr("mine/data/net.bin", MODEL)
        archive.writestr("mine/notes.txt", "old")
        archive.writestr(script, "echo\n")
    drafts = Drafts(organiser.ledger)
    ada, first = begin(organiser, "ada", starts.from_upload(upload))
    upload.unlink()
    with drafts.project(first) as project:
        texts = project.texts()
    assert list(texts) == ["mine.py", "notes.txt", "run.sh"]
    assert texts["mine.py"] == f"# Zoë, café, très élégant\n{BOT}"

    changed = drafts.save(ada, 1, {"mine.py": "pass"})
    undone = drafts.save(ada, 2, {"mine.py": texts["mine.py"]})
    assert undone.digest == first.digest != changed.digest
    last = drafts.save(ada, 3, {"notes.txt": None, "run.sh": "true\n", "more/é.py": "1"})
    with zipfile.ZipFile(made := drafts.zip_into(last, tmp_path)) as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == {
            "mine/mine.py": FROM_WINDOWS,
            "mine/data/net.bin": MODEL,
            "mine/run.sh": b"true\n",
            "mine/more/é.py": b"1",
        }
        assert archive.getinfo("mine/run.sh").external_attr >> 16 & 0o100
    with starts.from_upload(made) as entered:
        assert (entered.stem, digest_of(entered.files)) == ("mine", last.digest)


@pytest.mark.parametrize(
    ("version", "changes", "why"),
    [
        (0, {"a.py": ""}, "stale"),
        (2, {"a.py": ""}, "stale"),
        *(
            (1, {name: ""}, "wrong")
            for name in ("../a.py", "/a.py", "a//b", "a\\b", "", "a\n", "..")
        ),
        *((1, {name: ""}, "wrong") for name in (".git/x", "spades.py/x", "Spades.py", "é" * 61)),
        (1, {"a": "", "a/b": ""}, "wrong"),
        (1, {"a.py": "é" * 100_001}, "too_large"),
        (1, {f"{n}.py": "" for n in range(101)}, "too_large"),
        (1, {f"{n}.py": "x" * 200_000 for n in range(6)}, "too_large"),
    ],
)
def test_a_save_that_is_refused_changes_nothing(organiser, version, changes, why):
    ada, draft = begin(organiser, "ada")
    with pytest.raises(Refusal) as refusal:
        Drafts(organiser.ledger).save(ada, version, {"strategy.py": "new"} | changes)
    assert (refusal.value.why, Drafts(organiser.ledger).of("ada")) == (why, draft)


def test_a_draft_follows_its_people_and_never_passes_to_a_later_holder_of_the_name(organiser):
    ledger, drafts = organiser.ledger, Drafts(organiser.ledger)
    ada, draft = begin(organiser, "ada")
    people.rename(organiser, "ada", "Ada L")
    invite(ledger, "ada")
    assert (drafts.of("Ada L"), drafts.of("ada")) == (draft, None)
    with pytest.raises(Refusal):  # a request that began before the rename
        drafts.save(ada, 1, {"a.py": ""})

    roster = read_roster(b"name,team\nAda L,owls\nBo,owls\n", "roster.csv", Columns(None, None))
    invitations.invite_roster(organiser.tournament, ledger, roster, str)
    assert (drafts.of("owls"), drafts.of("Ada L")) == (draft, None)
    people.remove(organiser, "Ada L")
    assert drafts.of("owls") == draft
    people.remove(organiser, "Bo")
    invite(ledger, "owls")
    assert drafts.of("owls") is None


def test_a_draft_is_in_a_backup_and_outlasts_pruning(organiser, tmp_path):
    drafts = Drafts(organiser.ledger)
    ada, _ = begin(organiser, "ada", starts.from_kit(shipped.KITS / "c"))
    with starts.from_kit(shipped.KITS / "python") as start:
        drafts.start(ada, 1, start, organiser.ledger.folder)
    drafts.save(ada, 2, {"strategy.py": "mine"})
    assert drafts.prune() > 0 and len(drafts.bases()) == 1
    files.back_up(organiser, backup := tmp_path / "backup.tar.gz")
    with tarfile.open(backup) as archive:
        archive.extractall(tmp_path / "restored", filter="data")
    restored = Drafts(Ledger(tmp_path / "restored/t/results/t.db"))
    with restored.project(restored.of("ada")) as project:
        assert (
            project.texts()["strategy.py"] == "mine" and "def rank" in project.texts()["spades.py"]
        )


def test_only_kits_that_the_host_can_build_are_offered(organiser, monkeypatch):
    monkeypatch.setattr(
        starts, "missing_toolchain", lambda name: name != "python" and "Install it."
    )
    assert starts.usable_kits(organiser.tournament) == ["python"]


def test_a_host_without_the_editor_is_told_the_command(monkeypatch, tmp_path):
    monkeypatch.setattr(editor, "PLACES", [tmp_path])
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "`npm install --prefix" in editor.trouble()
    (tmp_path / "apt-get").touch(0o755)
    assert "`sudo apt-get install libjs-codemirror`" in editor.trouble()
