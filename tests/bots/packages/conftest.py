import os

import pytest

from tests.bots.packages.indexes import Index
from tests.bots.packages.projects import Projects


@pytest.fixture
def projects(arena, tmp_path_factory, monkeypatch):
    """With a cache of its own, since the tests' packages share names."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("own-cache")))
    return Projects(arena)


@pytest.fixture
def index(tmp_path_factory, monkeypatch):
    """The only index and registry that this machine's installers know of."""
    for name in list(os.environ):
        if name.lower().startswith(("pip_", "npm_config_")) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    home = tmp_path_factory.mktemp("installers")
    with Index() as started:
        for name, value in {
            "PIP_INDEX_URL": f"{started.url}/simple",
            "PIP_CONFIG_FILE": os.devnull,
            "PIP_NO_CACHE_DIR": "1",
            "npm_config_registry": started.url,
            "npm_config_userconfig": home / "user",
            "npm_config_globalconfig": home / "global",
            "npm_config_cache": home / "cache",
        }.items():
            monkeypatch.setenv(name, str(value))
        yield started


@pytest.fixture
def elsewhere():
    """An index that only a bot names."""
    with Index() as started:
        yield started
