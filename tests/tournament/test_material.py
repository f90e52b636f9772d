"""A course's own kit, and the files that it adds to every hand-in."""

import pytest

from arena.bots.bot import admit
from arena.bots.source.finding import entry_at
from arena.bots.source.snapshot import source_folder
from arena.errors import InputError
from arena.tournament.config.file import loose_tournament, read_tournament
from arena.tournament.config.settings import Overrides
from tests.bots.source.packing import files_of, zipped

HARNESS = """import json, sys, strategy
for line in sys.stdin:
    m = json.loads(line)
    if "legal" in m:
        print(json.dumps({"id": m["id"], "move": strategy.choose(m["legal"])}), flush=True)
"""
STRATEGY = "def choose(legal):\n    return legal[0]\n"


def course(arena, bots=("entries/*",), **keys):
    arena.write("starter/bot.py", HARNESS), arena.write("starter/strategy.py", STRATEGY)
    keys = {"kit": "starter", "add_files": ["starter/bot.py"]} | keys
    return arena.folder / arena.tournament(bots, **keys)


def only_bot(file):
    (entry,) = read_tournament(file).entries
    return admit(entry)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("strategy.py", STRATEGY),
        ("ada/strategy.py", STRATEGY),
        ("libo_1001_5001_strategy-2.py", STRATEGY),
        ("ada.zip", zipped({"work/mine/strategy.py": STRATEGY})),
        ("class.zip", zipped({"Bo Li_72_assignsubmission_file/strategy.py": STRATEGY})),
    ],
    ids=lambda each: each[:30] if isinstance(each, str) else "",
)
def test_a_strategy_alone_is_a_whole_bot(arena, name, content):
    arena.write(f"entries/{name}", content)
    bot = only_bot(course(arena))
    assert (bot.main, files_of(bot), bot.notes) == ("bot.py", ["bot.py", "strategy.py"], ())


def test_the_files_go_beside_the_code_and_into_folders_of_the_same_name(arena):
    arena.write("entries/ada.zip", zipped({"mine/strategy.py": STRATEGY, "wins.csv": ""}))
    assert files_of(only_bot(course(arena))) == ["mine/bot.py", "mine/strategy.py", "wins.csv"]
    arena.write("given/src/bot.py", HARNESS), arena.write("given/book.txt", "")
    arena.write("entries/ada.zip", zipped({"mine/src/strategy.py": STRATEGY}))
    bot = only_bot(course(arena, add_files="given"))
    assert files_of(bot) == ["book.txt", "src/bot.py", "src/strategy.py"]


def test_the_courses_copy_wins_and_is_part_of_the_revision(arena):
    file = course(arena)
    arena.write("entries/ada/strategy.py", STRATEGY)
    alone = only_bot(file)
    arena.write("entries/ada/bot.py", HARNESS.replace("\n", "\r\n"))
    assert (only_bot(file).fingerprint, only_bot(file).notes) == (alone.fingerprint, ())
    arena.write("entries/ada/bot.py", "cheat()")
    bot = only_bot(file)
    assert (source_folder(bot.snapshot) / "bot.py").read_text() == HARNESS
    assert bot.notes == ("The course's copy is used in place of bot.py.",)
    arena.write("starter/bot.py", HARNESS + "# mended\n")
    assert only_bot(file).fingerprint != alone.fingerprint


@pytest.mark.parametrize(
    ("files", "why"),
    [
        ({"bot.py": HARNESS + "# all my work\n"}, "none of this code would play"),
        ({"essay.pdf": ""}, "no source file of its own"),
        ({f"{name}/strategy.py": STRATEGY for name in ("al", "bo", "cy")}, "3 bots side by side"),
    ],
)
def test_the_courses_files_never_play_in_place_of_a_students(arena, files, why):
    arena.write("entries/ada.zip", zipped(files))
    with pytest.raises(InputError, match=why):
        only_bot(course(arena))


@pytest.mark.parametrize("keys", [{}, {"format": "panel"}, {"format": "panel", "house": ["ta"]}])
def test_house_bots_get_nothing(arena, keys):
    arena.write("ta/bot.py", HARNESS), arena.write("entries/ada/strategy.py", STRATEGY)
    file = course(arena, ["greedy", "ta", "entries/*"], **keys)
    named = [str(arena.folder / name) for name in ("ta", "entries/ada")]
    loose = loose_tournament(["greedy", *named], Overrides(), print, file)
    for tournament in (read_tournament(file), loose):
        assert [each.name for each in tournament.entries if each.added_files] == ["ada"]


@pytest.mark.parametrize(
    ("keys", "why"),
    [
        ({"add_files": "starter"}, "would replace each student's work"),
        ({"kit": "."}, "every student would get .*t.toml"),
        ({"add_files": "entries"}, "every student would get .*ada"),
        ({"add_files": "absent.py"}, "does not exist"),
        ({"kit": "pyton"}, "Did you mean `python`"),
    ],
)
def test_material_that_would_do_harm_is_refused(arena, keys, why):
    arena.write("entries/ada/strategy.py", STRATEGY)
    with pytest.raises(InputError, match=why):
        read_tournament(course(arena, **keys))


def test_a_strategy_alone_is_checked_and_entered(arena):
    file = course(arena, ["greedy"])
    arena.write("strategy.py", STRATEGY)
    assert arena.json("check", "strategy.py", "--for", file)["passed"]
    arena("submit", "strategy.py", "--to", file, "--name", "ada")
    assert admit(read_tournament(file).entries[1]).main == "bot.py"


@pytest.mark.parametrize("python", ["py", "py -3", "py.exe -3.12", "python"])
def test_a_bot_toml_may_call_python_as_windows_does(arena, python):
    arena.write("ada/bot.py", HARNESS), arena.write("ada/requirements.txt", "six")
    arena.write("ada/bot.toml", f'command = "{python} -u bot.py"')
    recipe = admit(entry_at(arena.folder / "ada")).recipe
    assert (recipe.command, len(recipe.needs)) == (("python3", "-u", "bot.py"), 1)
