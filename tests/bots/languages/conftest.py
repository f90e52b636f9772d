import pytest

pytest.register_assert_rewrite("tests.bots.languages.support")

from tests.bots.languages.support import write  # noqa: E402


@pytest.fixture
def project(tmp_path):
    """Writes files into a student's folder, and returns that."""
    return lambda files, name="ana": write(tmp_path / name, files)
