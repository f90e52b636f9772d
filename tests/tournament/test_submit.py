import codecs
import tomllib
import zipfile

import pytest

from arena import shipped
from arena.errors import InputError
from arena.tournament import entries_folder
from arena.tournament.config.editing import with_bot
from arena.tournament.entries_folder import Place
from arena.userfiles.encoding import decode

pytestmark = pytest.mark.smoke

GOOD = (shipped.SAMPLES / "random" / "bot.py").read_text()


def tree(folder):
    return {
        path.relative_to(folder).as_posix(): path.is_file() and path.read_bytes()
        for path in folder.rglob("*")
    }


@pytest.mark.slow
def test_file_zip_and_folder_each_play_under_their_name_at_the_next_run(arena):
    file = arena.tournament(["entries/*"], file="club/t.toml")
    before = (arena.folder / file).read_bytes()
    arena.write("lone.py", GOOD)
    with zipfile.ZipFile(arena.folder / "packed.zip", "w") as archive:
        archive.writestr("wrapper/main.py", GOOD)
    # Its main file is evident only from the folder's name, which --name changes.
    arena.write("pair/pair.py", "import other\nother.main()")
    arena.write("pair/other.py", GOOD)
    arena.write("pair/.git/HEAD", "")

    arena("submit", "lone.py", "--to", file)
    arena("submit", "packed.zip", "--to", file)
    arena("submit", "pair", "--to", file, "--name", "Zoë v1.2")

    names = {"lone", "packed", "Zoë v1.2"}
    entries = arena.folder / "club" / "entries"
    assert {path.name for path in entries.iterdir()} == names
    assert not (entries / "Zoë v1.2" / ".git").exists()
    assert (arena.folder / file).read_bytes() == before
    standings = arena.json("run", file, "--jobs", 1)["standings"]
    assert {(row["name"], row["forfeits"]) for row in standings} == {(name, 0) for name in names}


def test_submitting_again_replaces_the_entry_and_lists_it_once(arena):
    file = arena.tournament(["greedy"])
    arena.write("mine/bot.py", GOOD)
    stale = arena.write("mine/stale.txt", "")
    assert "added to `bots`" in arena("submit", "mine", "--to", file).stderr
    stale.unlink()
    assert "Replaced entries/mine" in arena("submit", "mine", "--to", file).stdout
    assert tree(arena.folder / "entries") == {"mine": False, "mine/bot.py": GOOD.encode()}
    assert tomllib.loads((arena.folder / file).read_text())["bots"] == ["greedy", "entries/mine"]


@pytest.mark.parametrize("flaw", [{"bot.py": "raise SystemExit(1)"}, {"a.py": "", "b.py": ""}])
def test_bot_that_fails_leaves_everything_as_it_was(arena, flaw):
    file = arena.tournament(["greedy"])
    arena.write("entries/mine/bot.py", GOOD)
    for name, text in flaw.items():
        arena.write(f"mine/{name}", text)
    before = tree(arena.folder)
    assert "FAIL" in arena("submit", "mine", "--to", file, status=1).stdout
    assert tree(arena.folder) == before


def test_bot_is_checked_under_the_tournaments_rules(arena):
    arena.write("mine.py", GOOD + "\n")
    file = arena.tournament([], rules={"players": 2})
    assert "ok    draws" in arena("submit", "mine.py", "--to", file).stdout


def test_edit_made_during_the_check_is_not_entered(arena):
    original = arena.folder / "mine.py"
    source = f"open({str(original)!r}, 'w').write('broken')\n{GOOD}"
    arena.write("mine.py", source)
    arena("submit", "mine.py", "--to", arena.tournament([]))
    assert original.read_text() == "broken"
    assert (arena.folder / "entries/mine/mine.py").read_text() == source


def test_entry_that_is_submitted_from_its_own_place_keeps_its_history(arena):
    arena.write("entries/mine/bot.py", GOOD)
    history = arena.write("entries/mine/.git/HEAD", "")
    file = arena.tournament([])
    arena("submit", "entries/mine", "--to", file)
    assert "would be replaced" in arena.refuses(
        "submit", "entries/mine/bot.py", "--to", file, "--name", "mine"
    )
    assert history.exists()


def test_bot_that_holds_the_tournament_is_refused(arena):
    arena.write("bot.py", GOOD)
    assert "inside the bot's folder" in arena.refuses("submit", ".", "--to", arena.tournament([]))


def test_teams_may_name_a_bot_before_it_is_submitted(arena):
    file = arena.tournament(["greedy", "entries/*"], teams={"pair": ["greedy", "mine"]})
    arena.write("mine.py", GOOD)
    assert "[teams]" not in arena("submit", "mine.py", "--to", file).stderr
    assert "[teams]" in arena("submit", "mine.py", "--to", file, "--name", "spare").stderr


def test_shipped_tournament_is_refused_with_how_to_copy_it(arena):
    assert "class.toml ." in arena.refuses("submit", "greedy", "--to", "class", "--name", "mine")


@pytest.mark.slow
def test_site_needs_a_token_and_takes_no_name(arena):
    arena.env["ARENA_TOKEN"] = ""
    words = ("submit", "greedy", "--to", "https://")  # no host, so nothing could be sent
    assert "ARENA_TOKEN" in arena.refuses(*words)
    assert "--name is for a file" in arena.refuses(*words, "--token", "t", "--name", "mine")
    arena.env["ARENA_TOKEN"] = "t"
    assert "not a site's address" in arena.refuses(*words)


@pytest.mark.parametrize("name", ["..", "../up", "/root", "a\\b", ".hidden", "a\nb", "", "語" * 90])
def test_name_that_is_not_one_plain_folder_is_refused(tmp_path, name):
    with pytest.raises(InputError, match="can't be a"):
        Place(tmp_path / "t.toml", name)


@pytest.mark.parametrize("name", ["greedy", "Greedy", "Dropped", "remote"])
def test_name_of_another_entrant_is_refused(arena, name):
    arena.write("entries/dropped.py", GOOD)
    file = arena.tournament(["greedy", "entries/*", {"name": "remote", "command": "cat"}])
    with pytest.raises(InputError, match="already has a bot named"):
        Place(arena.folder / file, name).entrants()


@pytest.mark.parametrize(
    "bots", [["entries/*"], ["entries/*.py"], ["entries/frank.py"], [{"path": "entries/frank.py"}]]
)
def test_entry_that_was_dropped_in_as_a_file_is_replaced(arena, bots):
    arena.write("entries/frank.py", "the old one")
    arena.write("new/bot.py", GOOD)
    place = Place(arena.folder / arena.tournament(bots), "frank")
    assert place.fill(arena.folder / "new") == (bots != ["entries/*"])
    assert tree(arena.folder / "entries") == {"frank": False, "frank/bot.py": GOOD.encode()}
    assert [entry.path for entry in place.entrants()] == [place.path]


def test_dropped_file_is_kept_by_its_own_submission_and_replaced_by_another(arena):
    file = arena.tournament(["entries/*"])
    dropped = arena.write("entries/frank.py", GOOD)
    assert "entries/frank.py," in arena("submit", dropped, "--to", file).stdout
    again = arena.write("frank (1).py", GOOD)
    assert (
        "Replaced entries/frank," in arena("submit", again, "--to", file, "--name", "frank").stdout
    )
    assert not dropped.exists()


def test_address_without_a_scheme_is_told_of_one(arena):
    assert "http://127.0.0.1:8000" in arena.refuses("submit", "greedy", "--to", "127.0.0.1:8000")


@pytest.mark.parametrize("earlier", ["mine/bot.py", "mine.py", None])
def test_entry_is_taken_back_if_the_file_cannot_be_written(arena, monkeypatch, earlier):
    def full_disk(*_):
        raise OSError

    file = arena.folder / arena.tournament(["entries/*.py"])
    arena.write("new/bot.py", GOOD)
    if earlier:
        arena.write(f"entries/{earlier}", "the old one")
    before = tree(arena.folder)
    monkeypatch.setattr(entries_folder, "_rewrite", full_disk)
    with pytest.raises(OSError):
        Place(file, "mine").fill(arena.folder / "new")
    assert tree(arena.folder) == before


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('# ours\nbots  = ["a"]  # who\n', '# ours\nbots  = ["a", "e/m"]  # who\n'),
        ('bots = [\n  "a",  # first\n]\n', 'bots = [\n  "a",  # first\n  "e/m",\n]\n'),
        ('Bots = "a"  # one\ngames = 2', 'Bots = ["a", "e/m"]  # one\ngames = 2'),
        ('bots = [\r\n  "a",\r\n]\r\n# end\n', 'bots = [\r\n  "a",\r\n  "e/m",\r\n]\r\n# end\n'),
        ('[[bots]]\npath = "a"\n', '[[bots]]\npath = "a"\n[[bots]]\npath = "e/m"\n'),
    ],
)
def test_file_keeps_its_comments_layout_and_line_ends(before, after):
    assert with_bot(before.encode(), "e/m").decode() == after


def test_bot_is_added_to_tables_that_are_spread_through_the_file():
    text = '[[bots]]\npath = "a"\n[rules]\ntarget = 5\n[[bots]]\npath = "b"\n[clock]\nmove_ms = 9\n'
    expected = tomllib.loads(text)
    expected["bots"].append({"path": "e/m"})
    assert tomllib.loads(with_bot(text.encode(), "e/m").decode()) == expected


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (b"", "utf-16-le"),
        (codecs.BOM_UTF32_LE, "utf-32-le"),
    ],
)
def test_file_keeps_its_encoding(mark, encoding):
    edited = with_bot(mark + 'bots = ["é"]\r\n'.encode(encoding), "e/m")
    assert edited == mark + 'bots = ["é", "e/m"]\r\n'.encode(encoding)


def test_file_keeps_a_comment_in_an_old_code_page():
    edited = with_bot('# Zoë\nbots = ["a"] # é\n'.encode("cp1252"), "e/m")
    assert edited == '# Zoë\nbots = ["a", "e/m"] # é\n'.encode("cp1252")


@pytest.mark.parametrize(
    ("comment", "encoding"), [("Zoë", "cp1252"), ("пики", "cp1251"), ("黑桃", "gbk")]
)
def test_a_path_reads_back_rightly_from_a_file_in_any_code_page(comment, encoding):
    start = f'# {comment}\r\nbots = ["a"'.encode(encoding)
    edited = with_bot(start + b"]\r\n", "e/Łukasz Núñez")
    assert edited.startswith(start)
    assert tomllib.loads(decode(edited))["bots"] == ["a", "e/Łukasz Núñez"]


def test_a_file_in_ascii_takes_an_accent_as_utf8():
    assert with_bot(b'bots = ["a"]\n', "e/Zoë") == 'bots = ["a", "e/Zoë"]\n'.encode()
