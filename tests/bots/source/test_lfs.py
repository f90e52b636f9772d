"""A clone made without Git LFS has small pointers in place of its large files."""

import pytest

from tests.bots.source.packing import PYTHON, admitted, zipped

POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{7:064}\nsize 1234567\n"
NOTE = "only a Git LFS pointer in place of weights.pkl."
FAILING = {
    "at its start": {"bot.py": f"import pickle\npickle.load(open('weights.pkl', 'rb'))\n{PYTHON}"},
    "in its build": {"bot.py": PYTHON, "bot.toml": 'command = "python bot.py"\nbuild = "false"'},
}


def test_a_pointer_is_named_and_a_file_that_only_quotes_one_is_not(arena):
    files = {"bot.py": PYTHON, "weights.pkl": POINTER, "README.md": f"Such as:\n{POINTER}"}
    (note,) = admitted(arena.write("ana.zip", zipped(files))).notes
    assert NOTE in note and "git lfs pull" in note


@pytest.mark.parametrize("how", FAILING)
def test_the_check_names_a_pointer_when_the_bot_fails(arena, how):
    arena.write("ana.zip", zipped(FAILING[how] | {"weights.pkl": POINTER}))
    assert arena("check", "ana.zip", status=1).stdout.count(NOTE) == 1
