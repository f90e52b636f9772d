import os
import shutil
import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# The tests already fill the cores, and OpenBLAS's spare threads spin while they wait.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
pytest.register_assert_rewrite("tests.support")

from tests.forking import Forker  # noqa: E402
from tests.support import ROOT, USUAL_ENV, Arena  # noqa: E402

settings.register_profile(
    "arena", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("arena")


@pytest.fixture(scope="session", autouse=True)
def cache(tmp_path_factory):
    """One cache for the whole suite, so that each bot is built once, and not in the user's."""
    own = tmp_path_factory.getbasetemp()
    shared = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own
    os.environ["XDG_CACHE_HOME"] = str(shared / "cache")


@pytest.fixture(scope="session", autouse=True)
def warnings_log():
    """Where `arena` and its workers note their warnings, whichever user runs them."""
    with tempfile.TemporaryDirectory() as name, pytest.MonkeyPatch.context() as patch:
        hook = shutil.copy(ROOT / "tests/hook/sitecustomize.py", name)
        log = Path(name, "warnings.log")
        log.touch()
        for path, mode in ((name, 0o755), (hook, 0o644), (log, 0o666)):
            os.chmod(path, mode)
        patch.setenv("PYTHONPATH", name, prepend=os.pathsep)
        yield log


@pytest.fixture(scope="session", autouse=True)
def forker(cache, warnings_log):
    with closing(Forker(os.environ | USUAL_ENV)) as started:
        Arena.idle_forkers.append(started)
        yield


@pytest.fixture(autouse=True)
def no_warnings(warnings_log):
    yield
    if logged := warnings_log.read_text():
        warnings_log.write_text("")
        pytest.fail(f"The arena warned:\n{logged}", pytrace=False)


@pytest.fixture
def arena(tmp_path):
    with Arena(tmp_path) as command:
        yield command


@pytest.fixture(scope="module")
def browser():
    from tests.site.browsing import chromium  # Playwright is slow to load

    with chromium() as launched:
        yield launched
