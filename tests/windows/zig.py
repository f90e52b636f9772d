"""A stand-in for zig.exe, which can't lock its cache under Wine.

It leaves its command in a folder. The same release of Zig, for Linux, compiles that for Windows.
"""

import io
import json
import os
import subprocess
import threading
import zipfile
from contextlib import contextmanager

_STAND_IN = """
import json, os, sys, time
job = os.path.join({folder!a}, str(os.getpid()))
with open(job, "w") as file:
    json.dump([os.getcwd(), sys.argv[1:]], file)
os.rename(job, job + ".asked")
while not os.path.exists(job + ".done"):
    time.sleep(0.1)
with open(job + ".done") as file:
    status, printed = json.load(file)
os.remove(job + ".done")
print(printed, file=sys.stderr)
sys.exit(status)
"""


def replace(site, python, folder):
    """Make it as pip makes a command: a launcher, a #! line and a zip. The last two paths are
    spelt for Windows."""
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("__main__.py", _STAND_IN.format(folder=folder))
    launcher = (site / "pip/_vendor/distlib/t64.exe").read_bytes()
    (site / "ziglang/zig.exe").write_bytes(
        launcher + f'#!"{python}"\n'.encode() + packed.getvalue()
    )


def compile_in(cwd, folder, language, *words):
    """Run the Zig that is installed in `folder`."""
    return subprocess.run(
        [folder / "ziglang/zig", language, "-target", "x86_64-windows-gnu", *words], cwd=cwd,
        env=os.environ | {"ZIG_GLOBAL_CACHE_DIR": str(folder / "cache")},
        capture_output=True, text=True,
    )  # fmt: skip


@contextmanager
def compiling(folder, linux_path):
    def serve():
        while not is_over.wait(0.1):
            for job in folder.glob("*.asked"):
                cwd, words = json.loads(job.read_bytes())
                done = compile_in(linux_path(cwd), folder, *words)
                job.write_text(json.dumps([done.returncode, done.stderr]))
                job.rename(job.with_suffix(".done"))

    is_over = threading.Event()
    (thread := threading.Thread(target=serve)).start()
    try:
        yield
    finally:
        is_over.set()
        thread.join()
