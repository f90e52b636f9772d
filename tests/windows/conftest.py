import pytest

from tests.support import Arena, needs
from tests.windows.wine import WindowsArena, installed


@pytest.fixture(scope="session")
def wine():
    needs("wine", "wineserver", "micromamba")
    with installed():
        yield


@pytest.fixture
def windows(wine, tmp_path):
    (folder := tmp_path / "Zoë's bots").mkdir()
    with WindowsArena(folder) as command:
        yield command


@pytest.fixture
def linux(windows):
    """The same folder, from this side."""
    with Arena(windows.folder) as command:
        yield command
