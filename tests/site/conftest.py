import pytest

from tests.site.hosting import Site
from tests.support import Arena


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """One site for the tests that can share it. Each has a contestant of its own, and in a
    gauntlet no contestant's games depend on the others."""
    with Arena(tmp_path_factory.mktemp("site")) as arena:
        site = Site(arena, ["greedy"], ["--max-upload-mb", 2], format="gauntlet").start()
        yield site
        assert site.stop() == 130


@pytest.fixture
def token(site, request):
    return site.invite(request.node.name[-60:])
