"""Bots that need packages, and that say on starting which ones they got."""

import json
import subprocess
import sys
import venv

from arena.bots.field import ready_field
from arena.bots.packages.environments import Environments
from arena.bots.packages.npm import NpmNeeds
from arena.bots.packages.pip import PipNeeds, Wanted
from arena.bots.prepare import prepare
from arena.bots.sandbox.confined import open_sandbox
from arena.bots.sandbox.limits import Limits
from arena.bots.sandbox.running import run_to_end
from arena.bots.source.entry import Entry
from arena.bots.transfer import portable
from tests.bots.packages.indexes import wheel_files
from tests.support import PATIENCE_S, needs, needs_sandbox

_PYTHON = """\
import importlib, json, sys
print(*(f"{n}=={importlib.import_module(n).VERSION}" for n in IMPORTS), file=sys.stderr)
for line in sys.stdin:
    if "legal" in (message := json.loads(line)):
        print(json.dumps({"id": message["id"], "move": message["legal"][-1]}), flush=True)
"""
_JAVASCRIPT = """\
console.error(IMPORTS.map((name) => require(name)).join(" "));
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, legal } = JSON.parse(line);
  if (legal) console.log(JSON.stringify({ id, move: legal.at(-1) }));
});
"""


def python_bot(imports):
    return _PYTHON.replace("IMPORTS", repr(imports.split()))


class Projects:
    """`told` is what the arena has said while getting bots ready."""

    def __init__(self, arena):
        self.arena, self.told = arena, []

    def write(self, name, files):
        for file, content in files.items():
            text = json.dumps(content) if isinstance(content, dict) else content
            self.arena.write(f"{name}/{file}", text)
        return self.arena.folder / name

    def python(self, name, imports, requirements=None, files=None):
        listed = {} if requirements is None else {"requirements.txt": requirements}
        return self.write(name, {"bot.py": python_bot(imports)} | listed | (files or {}))

    def javascript(self, name, imports, dependencies, files=None, **facts):
        needs("node", "npm")
        package = {"name": name, "main": "bot.js", "dependencies": dependencies, **facts}
        code = _JAVASCRIPT.replace("IMPORTS", json.dumps(imports.split()))
        return self.write(name, {"bot.js": code, "package.json": package} | (files or {}))

    def with_venv(self, name, imports, **versions):
        """Its bot.toml names its virtual environment, which has these packages."""
        told = {"bot.toml": 'command = ".venv/bin/python bot.py"\n'}
        folder = self.python(name, imports, files=told)
        venv.create(folder / ".venv", symlinks=True)
        site = "{}/.venv/lib/python{}.{}/site-packages".format(name, *sys.version_info)
        for package, version in versions.items():
            self.write(site, wheel_files(package, version))
        return folder

    def lock_with_npm(self, folder):
        command = ["npm", "install", "--package-lock-only", "--no-audit", "--no-update-notifier"]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        return folder / "package-lock.json"

    def ready(self, *folders, sandbox="off", **limits):
        if sandbox == "required":
            needs_sandbox()
        entries = [Entry(folder.name, folder) for folder in folders]
        return ready_field(entries, Limits(sandbox=sandbox, **limits), [], self.told.append)

    def seen(self, *folders, **limits):
        """What each bot says that it has imported."""
        field = self.ready(*folders, **limits)
        assert not field.broken
        return [said_by(launch) for launch in field.launches.values()]

    def refusal(self, folder, **limits):
        return str(self.ready(folder, **limits).broken[folder.name])

    def environments(self, **limits):
        return Environments(Limits(**limits), self.told.append)

    def fetch(self, needs, **limits):
        return self.environments(**limits).get(needs).installed


def from_pip(*names):
    return PipNeeds(wanted=tuple(map(Wanted, names)))


def from_npm(*names, **others):
    needs("node", "npm")
    return NpmNeeds(wanted=dict.fromkeys(names, "*"), **others)


def said_by(launch):
    problem, log = run_to_end(launch, PATIENCE_S)
    assert problem is None, log.text()
    return log.text().strip()


def sent(field, name):
    return portable(field.bots[name], field.prepared[name].recipe, field.secrets)


def as_a_worker(bot, limits):
    return prepare(bot, open_sandbox(limits, [], print), Environments(limits, print)).launch
