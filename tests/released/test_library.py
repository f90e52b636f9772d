"""The scripts in library/ stand for those that users have written, so each must keep running."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import arena
from tests.support import PATIENCE_S

pytestmark = pytest.mark.smoke

SCRIPTS = sorted(Path(__file__).with_name("library").glob("*.py"))


@pytest.mark.slow
@pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: path.stem)
def test_a_users_script_still_runs(script, tmp_path):
    done = subprocess.run(
        [sys.executable, script], cwd=tmp_path, capture_output=True, text=True, timeout=PATIENCE_S
    )
    assert (done.returncode, done.stdout) == (0, ""), done.stderr


@pytest.mark.parametrize("module", [arena, arena.learn], ids=lambda module: module.__name__)
def test_some_script_uses_each_public_name(module):
    text = "".join(path.read_text() for path in SCRIPTS)
    used = re.findall(rf"\b{module.__name__.rpartition('.')[2]}\.(\w+)", text)
    for names in re.findall(rf"(?m)^from {module.__name__} import (\([^)]*|.*)", text):
        used += re.findall(r"\w+", names)  # ruff refuses an import that is not used
    assert set(module.__all__) - set(used) == set()
