"""A real Dask scheduler and workers, on loopback."""

import json
import os
import subprocess
import sys

from tests.support import wait_until


class Cluster:
    """Each worker has a cache and a working folder of its own, so it has only what is sent."""

    def __init__(self, folder, tls=()):
        self.folder, self.tls, self.processes = folder, list(tls), []
        folder.mkdir()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self.processes:
            process.kill()
            process.wait()

    def _start(self, *arguments, **env):
        home = self.folder / str(len(self.processes))
        home.mkdir()
        log = home / "log"
        command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", *self.tls]
        command += ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        env = os.environ | {"XDG_CACHE_HOME": str(home)} | env
        with log.open("w") as output:
            process = subprocess.Popen(command, cwd=home, env=env, stdout=output, stderr=output)
        self.processes.append(process)
        return process, log

    def scheduler(self):
        file = self.folder / f"scheduler-{len(self.processes)}.json"
        protocol = "tls" if self.tls else "tcp"
        process, _ = self._start(
            "scheduler", "--port", "0", "--protocol", protocol, "--scheduler-file", str(file)
        )
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]
        return process

    def worker(self, **env):
        process, log = self._start("worker", self.address, "--nthreads", "1", "--no-nanny", **env)
        wait_until(lambda: "Registered to" in log.read_text())
        return process
