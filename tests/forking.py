"""Runs `arena` in a fork of a process that has already imported it.

Imports are half the cost of a short command. The fork is still a process of its own, with real
pipes, workers and an exit status. Run as a program, this file is the process that forks.
"""

import gc
import json
import os
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib import import_module

# These change from test to test, and no import reads them.
_PER_TEST = ("ARENA_TEST_MARK", "PYTEST_CURRENT_TEST")


class Forker:
    """Runs one command at a time, for tests whose environment is the one that it started in."""

    def __init__(self, env):
        self._env = _lasting(env)
        self._socket, theirs = socket.socketpair()
        with theirs:
            command = [sys.executable, "-P", __file__]
            self._process = subprocess.Popen(command, stdin=theirs, env=self._env)
        self._replies = self._socket.makefile()

    def suits(self, env):
        return _lasting(env) == self._env

    def run(self, arguments, folder, env, timeout):
        (out, their_out), (err, their_err) = os.pipe(), os.pipe()
        socket.send_fds(self._socket, [b"\n"], [their_out, their_err])
        os.close(their_out)
        os.close(their_err)
        self._socket.sendall(json.dumps([arguments, str(folder), env]).encode() + b"\n")
        pid = int(self._replies.readline())
        with open(out) as stdout, open(err) as stderr, ThreadPoolExecutor() as threads:
            reads = map(threads.submit, (self._replies.readline, stdout.read, stderr.read))
            try:
                status, *texts = (read.result(timeout) for read in list(reads))
            except BaseException:
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
                raise
        return subprocess.CompletedProcess(arguments, int(status), *texts)

    def close(self):
        self._replies.close()
        self._socket.close()
        self._process.wait()


def _lasting(env):
    return {name: value for name, value in env.items() if name not in _PER_TEST}


def _fork_for_each_request():
    """Returns only in a fork, with what it is to run."""
    with socket.socket(fileno=os.dup(0)) as line:
        while pipes := socket.recv_fds(line, 1, 2)[1]:
            with line.makefile() as lines:
                request = json.loads(lines.readline())
            if not (pid := os.fork()):
                return pipes, *request
            for pipe in pipes:
                os.close(pipe)
            line.sendall(b"%d\n" % pid)
            line.sendall(b"%d\n" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
    sys.exit()


def _serve():
    from arena.cli.main import COMMANDS, main

    for name in COMMANDS:
        import_module(f"arena.cli.{name}")
    gc.freeze()
    pipes, arguments, folder, env = _fork_for_each_request()
    for number, source in enumerate([os.open(os.devnull, os.O_RDONLY), *pipes]):
        os.dup2(source, number)
        os.close(source)
    # Those that we have were set up for other files, such as a terminal.
    sys.stdout = sys.__stdout__ = open(1, "w", closefd=False)  # noqa: SIM115
    os.chdir(folder)
    os.environ.update(env)
    sys.argv = ["arena", *arguments]
    main()


if __name__ == "__main__":
    _serve()
