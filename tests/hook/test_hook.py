"""The hook reports a file that the arena leaves open, unless an interrupt tore it away."""

import subprocess
import sys

import pytest

pytestmark = [pytest.mark.quick, pytest.mark.smoke]

PROGRAM = """
import contextlib, signal, warnings
signal.signal(signal.SIGTERM, signal.default_int_handler)
with contextlib.suppress(KeyboardInterrupt):
    open(__file__), {then}
warnings.warn("something else")
"""


@pytest.mark.parametrize(
    ("then", "is_reported"), [("None", True), ("signal.raise_signal(signal.SIGTERM)", False)]
)
def test_an_unclosed_file_is_reported_unless_it_was_interrupted(
    tmp_path, warnings_log, then, is_reported
):
    (program := tmp_path / "arena").write_text(PROGRAM.format(then=then))
    subprocess.run([sys.executable, program], check=True)
    logged = warnings_log.read_text()
    warnings_log.write_text("")
    assert ("unclosed file" in logged) == is_reported
    assert "something else" in logged
