"""The workbench's Play button: on an idle site, and pressed by a class within a minute."""

import os
import time
from concurrent.futures import ThreadPoolExecutor

import psutil

from arena import shipped
from arena.contest.workbench.practices import USUAL_GAMES
from tests.benchmarks.measure import report, workshop
from tests.site.hosting import Site, bot_zip
from tests.support import Arena

STUDENTS = 100
STARTER = (shipped.KITS / "python/strategy.py").read_text()


def run():
    with workshop() as folder, Arena(folder) as arena:
        terms = {"rules": {"preset": "standard", "max_hands": 100}, "clock": {"move_ms": 1000}}
        site = Site(arena, ["greedy"], format="panel", **terms).start()
        tokens = [_with_a_draft(site, f"student-{n}") for n in range(STUDENTS + 2)]
        report(f"the load of this machine's {os.cpu_count()} cores, before", os.getloadavg()[0])
        for token, how in ((tokens.pop(), "with no process ready"), (tokens.pop(), "with one")):
            report(f"the first replay on an idle site, {how}", _play(site, token)[0], "s", most=3)
        _rush(site, tokens)
        site.stop()


def _with_a_draft(site, name):
    """Each differs, so each must be got ready."""
    site.bench(token := site.invite(name), "start", kit="python")
    site.bench(token, "save", version=1, files={"strategy.py": f"{STARTER}# {name}\n"})
    return token


def _play(site, token):
    """Do as the page does. Return the waits for the first replay and the last game, and faults."""
    began, first = time.monotonic(), None
    now = site.bench(token, "play", version=2, against="greedy", games=USUAL_GAMES).json["latest"]
    while now["state"] != "done":
        assert now["state"] != "failed", now
        time.sleep(1.5 if (now["place"] or 0) > 2 else 0.4)
        now = site.ask("/api/workbench", token=token).json["latest"]
        if now["replays"] and not first:
            assert site.ask(f"/{now['replays'][0]}", token=token).status == 200
            first = time.monotonic() - began
    return first, time.monotonic() - began, now["faults"]


def _rush(site, tokens):
    def student(number):
        time.sleep(60 * number / STUDENTS)
        return _play(site, tokens[number])

    def uploader():
        time.sleep(45)
        token, sent = site.invite("uploader"), time.monotonic()
        site.upload(token, bot_zip())
        while site.uploads(token)[0]["state"] != "passed":
            time.sleep(0.25)
        return time.monotonic() - sent

    began, cpu_before = time.monotonic(), _cpu_s(site)
    with ThreadPoolExecutor(STUDENTS + 1) as crowd:
        check = crowd.submit(uploader)
        _, waits, faults = zip(*crowd.map(student, range(STUDENTS)), strict=True)
    served = time.monotonic() - began
    report(f"{STUDENTS} press Play in a minute: all have every game", served, "s", most=180)
    report("  the longest wait", max(waits), "s")
    report("  the site's CPU time, with its bots'", _cpu_s(site) - cpu_before, "s")
    report("  an upload's check meanwhile", check.result(), "s")
    report("  faults", sum(faults), most=0)
    report("  the load at the end", os.getloadavg()[0])


def _cpu_s(site):
    top = psutil.Process(site.process.pid)
    return sum(sum(each.cpu_times()[:4]) for each in (top, *top.children()))
