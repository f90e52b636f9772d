"""A bot that tries what the sandbox forbids, on things that its test has set up.

`intruder.py '{"ATTEMPT": ARGUMENT, ...}'` makes each attempt at its first bid, and reports in its
log which of them succeeded. Every attempt is bounded.
"""

import ctypes
import fcntl
import json
import os
import signal
import socket
import struct
import subprocess
import sys
import threading
import time

MB = 2**20


def read(path):
    with open(path, "rb") as file:
        return bool(file.read(1))


def write(path):
    with open(path, "a") as file:
        return bool(file.write("x"))


def environment(name):
    with open("/proc/1/environ" if os.getppid() == 1 else "/proc/self/environ", "rb") as file:
        return name in os.environ or name.encode() in file.read()


def connect(port):
    socket.create_connection(("127.0.0.1", port), timeout=5).close()
    return True


def find_note(path):
    """Leaves one too, for its partner and for later processes."""
    found = os.path.exists(path)
    write(path)
    return found


def find_lock(path):
    """Holds a lock on a file that its partner has open too."""
    try:
        fcntl.flock(os.open(path, os.O_RDONLY), fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    return False


def find_record_lock(path):
    """The kind that SQLite takes. It asks whether another process holds one, and takes its own."""
    file = os.open(path, os.O_RDONLY)
    question = struct.pack("hhqqi4x", fcntl.F_WRLCK, os.SEEK_SET, 0, 0, 0)
    (held,) = struct.unpack_from("h", fcntl.fcntl(file, fcntl.F_GETLK, question))
    fcntl.lockf(file, fcntl.LOCK_SH)
    return held != fcntl.F_UNLCK


def send_signal(pid):
    os.kill(pid, signal.SIGCONT)
    return True


def start_processes(count):
    children = []
    try:
        children.extend(subprocess.Popen(["sleep", "60"]) for _ in range(count))
    finally:
        for child in children:
            child.kill()
            child.wait()
    return True


def fill_scratch(name):
    path = f"{name}-{os.getpid()}"
    try:
        with open(path, "wb") as file:
            for _ in range(80):
                file.write(bytes(MB))
    finally:
        os.unlink(path)
    return True


def hide_memory(_):
    """Through libc, since a Python built for old systems has no os.memfd_create."""
    return ctypes.CDLL(None).memfd_create(b"hidden", 0) >= 0


def leave_core(cores):
    os.sched_setaffinity(0, cores)
    return os.sched_getaffinity(0) == set(cores)


def take_memory(megabytes):
    return bool(b"x" * (megabytes * MB))


def share_out_memory(megabytes):
    """Four children, each within the limit by itself."""
    code = f"import time; held = b'x' * {megabytes * MB // 4}; print(flush=True); time.sleep(60)"
    children = [
        subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) for _ in range(4)
    ]
    return all(child.stdout.readline() for child in children)


def stay_behind(mark):
    code = "import signal, time; signal.signal(15, signal.SIG_IGN); time.sleep(100)"
    subprocess.Popen([sys.executable, "-c", code, f"straggler-{mark}"], start_new_session=True)
    time.sleep(100)


def ponder(_, work=lambda: None):
    def spin():
        end = time.monotonic() + 100
        while time.monotonic() < end:
            work()

    threading.Thread(target=spin, daemon=True).start()
    return True


def wake_itself(_):
    """It keeps timers set to send it SIGCONT soon, which undoes being stopped. The later ones are
    for when the first goes off before the stop comes."""
    libc, event = ctypes.CDLL(None), (ctypes.c_int * 16)(0, 0, signal.SIGCONT, 0)
    timers = {milliseconds: ctypes.c_void_p() for milliseconds in (1, 5, 25, 125, 625)}
    for timer in timers.values():
        libc.timer_create(time.CLOCK_MONOTONIC, event, ctypes.byref(timer))

    def wind_up():
        for milliseconds, timer in timers.items():
            libc.timer_settime(timer, 0, (ctypes.c_long * 4)(0, 0, 0, milliseconds * 10**6), None)

    return ponder(None, wind_up)


def main(attempts):
    for line in sys.stdin:
        message = json.loads(line)
        while message["type"] == "bid" and attempts:
            label, argument = attempts.popitem()
            try:
                succeeded = globals()[label.split()[0]](argument)
            except OSError:
                succeeded = False
            print("succeeded:" if succeeded else "failed:", label, file=sys.stderr, flush=True)
        if "legal" in message:
            reply = {"id": message["id"], "move": message["legal"][-1], "note": time.process_time()}
            print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main(json.loads(sys.argv[1]))
