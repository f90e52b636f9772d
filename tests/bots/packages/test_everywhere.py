"""A bot with packages, on the contest site and on a cluster."""

import pytest

from tests.bots.packages.projects import as_a_worker, python_bot, said_by, sent
from tests.executors.dask_cluster import Cluster
from tests.site.hosting import Site, zipped

pytestmark = pytest.mark.slow

WITH_STATE = "from arena import State\nState.deal('classic')\n"


def test_site_fetches_what_is_allowed_and_names_what_is_not(projects, index, arena):
    index.wheel("cards"), index.wheel("solver")
    site = Site(arena, ["random"], limits={"packages": ["cards"]}).start()
    verdicts = {}
    for name in ("solver", "cards"):
        token = site.invite(name)
        site.upload(
            token, zipped({"bot.py": WITH_STATE + python_bot(name), "requirements.txt": name})
        )
        verdicts[name] = site.verdict(token)
    assert verdicts["solver"]["state"] == "failed"
    assert "solver, which is not allowed" in str(verdicts["solver"])
    assert verdicts["cards"]["state"] == "passed"
    assert [row["forfeits"] for row in site.after_games(2)["standings"]] == [0, 0]
    site.stop()


def test_workers_get_the_versions_that_the_organiser_has(projects, index, arena, tmp_path):
    index.wheel("cards"), index.npm("suits")
    snake = projects.python("snake", "cards", "cards", {"bot.py": WITH_STATE + python_bot("cards")})
    script = projects.javascript("script", "suits", {"suits": "^1"})
    field = projects.ready(snake, script)
    broken = {"cards/__init__.py": "raise SystemExit(1)", "index.js": "process.exit(1)"}
    index.wheel("cards", "1.1", files=broken), index.npm("suits", "1.1.0", broken)

    with Cluster(tmp_path / "cluster") as cluster:
        cluster.scheduler(), cluster.worker()
        file = arena.tournament(["snake", "script"], limits={"sandbox": "auto"})
        run = arena.json("run", file, "--cluster", cluster.address)
    assert [(row["games"], row["forfeits"]) for row in run["standings"]] == [(2, 0)] * 2
    assert len(list(cluster.folder.glob("*/spades-arena/packages/*"))) == 2

    # One that shares the organiser's cache has nothing to fetch.
    index.stop()
    seen = [said_by(as_a_worker(sent(field, name), field.limits)) for name in field.bots]
    assert seen == ["cards==1.0", "suits@1.0.0"]
