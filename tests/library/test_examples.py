"""What docs/library.md and docs/examples/ show, run as a reader would run it."""

import re
import shutil
import subprocess
import sys

import nbclient
import nbformat
import pytest

import arena
from tests.support import PATIENCE_S, ROOT

PAGE = (ROOT / "docs/library.md").read_text()
EXAMPLES = ROOT / "docs/examples"


def python(*arguments, cwd):
    done = subprocess.run(
        [sys.executable, *arguments], cwd=cwd, capture_output=True, text=True, timeout=PATIENCE_S
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.slow
def test_the_pages_examples_run_as_one_script_with_no_main_guard(tmp_path):
    (tmp_path / "page.py").write_text("\n".join(re.findall(r"(?ms)^```python\n(.*?)^```", PAGE)))
    printed = python("page.py", cwd=tmp_path)
    assert "greedy" in printed and "is stronger than" in printed
    assert [path.name for path in tmp_path.iterdir()] == ["page.py"]


def test_every_public_name_is_there_and_on_the_page():
    for module in (arena, arena.learn):
        for name in module.__all__:
            assert getattr(module, name) and re.search(rf"[`.]{name}\b", PAGE), name
    for name in arena.learn.fields({"players": 2}):
        assert f"`{name}`" in PAGE
    assert not hasattr(arena, "Stat")


@pytest.mark.slow
def test_the_notebook_goes_from_a_function_to_a_table_and_a_figure(tmp_path, monkeypatch):
    for name in ("IPYTHONDIR", "JUPYTER_RUNTIME_DIR", "JUPYTER_DATA_DIR", "MPLCONFIGDIR"):
        monkeypatch.setenv(name, str(tmp_path / name))
    monkeypatch.delenv("PYTHONPATH")  # the kernel's own warnings are not ours
    notebook = nbformat.read(EXAMPLES / "tournament.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=str(tmp_path), timeout=PATIENCE_S)
    shown = [
        output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", ())
    ]
    assert any("<td>greedy</td>" in each.get("text/html", "") for each in shown)
    assert any("image/png" in each for each in shown)


@pytest.mark.slow
def test_a_little_self_play_makes_a_bot_that_beats_random(arena):
    folder = shutil.copytree(EXAMPLES / "learner", arena.folder / "learner")
    python("train.py", "4", cwd=folder)
    # In place of its requirements.txt, so that nothing is fetched.
    learner = {"name": "learner", "command": [sys.executable, "learner/bot.py"]}
    games = arena.play([learner, "random"], games=10)
    assert not any(game["faults"] for game in games)
    assert arena.json("standings")["standings"][0]["name"] == "learner"
