"""`arena submit` leaves an author's passwords and keys behind."""

import zipfile

import pytest

from arena.bots.source.entry import Entry
from arena.bots.transfer import as_upload
from tests.bots.source.packing import PYTHON, zipped

SECRET = ["mine/.env", "mine/.env.local", "mine/deploy/id_rsa", "mine/.aws/credentials"]
SENT = {"mine/bot.py": PYTHON, "mine/.env.example": "KEY=", "mine/weights.bin": "1"}
FILES = SENT | dict.fromkeys([*SECRET, "mine/.git/config"], "hunter2")


@pytest.mark.parametrize("bot", ["mine", "mine.zip"])
def test_an_upload_has_none_and_its_author_is_told(arena, bot):
    for name, text in (FILES | {"mine.zip": zipped(FILES)}).items():
        arena.write(name, text)
    (arena.folder / "mine/settings").symlink_to(".env")
    said = []
    with as_upload(Entry("x", arena.folder / bot), said.append) as body:
        sent = {name.removeprefix("mine/") for name in zipfile.ZipFile(body).namelist()}
    assert {name for name in sent if name and name[-1] != "/"} == {n[5:] for n in SENT}
    assert all(name[5:] in " ".join(said) for name in SECRET)


def test_an_entry_has_none_and_is_checked_without_them(arena):
    for name, text in FILES.items():
        arena.write(name, text)
    file = arena.tournament(["random", "entries/*"], file="club/t.toml")
    assert ".env.local" in arena("submit", "mine", "--to", file).stderr
    entered = [path for path in (arena.folder / "club/entries").rglob("*") if path.is_file()]
    assert sorted(path.name for path in entered) == [".env.example", "bot.py", "weights.bin"]

    arena.write("mine/bot.py", f"open('.env')\n{PYTHON}")
    assert "No such file" in arena("submit", "mine", "--to", file, status=1).stdout
