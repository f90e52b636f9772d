"""What was installed once is installed again, after a prune or on another machine."""

import msgspec
import pytest
from msgspec.structs import replace

from arena.bots import cache
from arena.bots.packages.needs import Installed
from arena.errors import HostError
from tests.bots.packages.projects import from_npm, from_pip


def again(projects, needs, installed):
    cache.remove(cache.folder() / cache.PACKAGES)
    stored = msgspec.json.decode(msgspec.json.encode(installed), type=Installed)
    return projects.fetch(replace(needs, chosen=stored))


@pytest.mark.slow
def test_pip(projects, index):
    index.wheel("cards", requires=["suits"]), index.wheel("suits")
    index.wheel("pywin32", tag="py3-none-win32")
    first = projects.fetch(needs := from_pip("cards", "pywin32"))
    index.wheel("cards", "2.0"), index.wheel("suits", "2.0"), index.wheel("pywin32", "2.0")
    assert again(projects, needs, first) == first

    with pytest.raises(HostError, match=r"differ in suits 2\.0"):
        again(projects, needs, replace(first, versions={"cards": "1.0"}))
    index.forget("suits"), index.wheel("suits", "2.0")
    with pytest.raises(HostError, match=r"suits==1\.0"):
        again(projects, needs, first)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["dependencies", "optionalDependencies"])
def test_npm(projects, index, kind):
    index.npm("cards", **{kind: {"suits": "^1"}}), index.npm("suits")
    index.npm("fsevents", os=["aix"])
    first = projects.fetch(needs := from_npm("cards", "fsevents"))
    assert "127.0.0.1" not in first.exact
    index.npm("cards", "1.1.0"), index.npm("suits", "1.1.0"), index.npm("fsevents", "1.1.0")
    assert again(projects, needs, first) == first

    index.forget("suits"), index.npm("suits", "1.1.0")
    with pytest.raises(HostError, match=r"suits@1\.0\.0"):
        again(projects, needs, first)


def test_record_from_before_packages_were_left_out_is_read():
    old = b'{"versions": {"cards": "1.0"}, "exact": "", "strays": []}'
    assert msgspec.json.decode(old, type=Installed).left_out == []
