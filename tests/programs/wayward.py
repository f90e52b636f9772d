"""A bot with one bad habit: `wayward.py HABIT [ARGUMENT...]`.

A habit is a function of each message. It returns True if it has dealt with the message, and
otherwise the bot answers properly: it bids 3, and plays its first legal card.
"""

import hashlib
import json
import os
import signal
import subprocess
import sys
import threading
import time

seen = {}


def out(data):
    sys.stdout.buffer.write(data if isinstance(data, bytes) else data.encode())
    sys.stdout.buffer.flush()
    return True


def reply(message, **fields):
    move = 3 if message["type"] == "bid" else message["legal"][0]
    return json.dumps({"id": message["id"], "move": move, **fields})


def nth(message, kind, number=1):
    return message["type"] == kind and seen[kind] == number


def is_turn(message):
    return "legal" in message and message["type"] != "hello"


def sleeper(**options):
    code = "import signal, time; signal.signal(signal.SIGTERM, signal.SIG_IGN); time.sleep(300)"
    return subprocess.Popen([sys.executable, "-c", code], **options)


def none(message):
    pass


def logs_200_mb(message, when):
    def spew():
        sys.stderr.write("first words\n")
        for _ in range(200):
            sys.stderr.write("x" * 999_999 + "\n")
        sys.stderr.write("last words\n")

    if nth(message, "bid") and message["seat"] < 2:
        if when == "in_turn":
            return spew()
        out(reply(message) + "\n")
        spew()
        return True
    return None


def prints_endlessly(message, text):
    while is_turn(message):
        out(text.replace("NL", "\n") * 4096)


def never_reads(message):
    """It answers each request as it arrives in the pipe, but leaves it there."""
    import fcntl
    import termios

    out(reply(message) + "\n")
    waiting = number = 0
    while True:
        now = int.from_bytes(fcntl.ioctl(0, termios.FIONREAD, bytes(4)), sys.byteorder)
        if now > waiting:
            waiting, number = now, number + 1
            out(f'{{"id":{number},"move":"AS"}}\n')
        time.sleep(0.001)


def forgets_to_flush(message, kind):
    if message["type"] == kind:
        sys.stdout.buffer.write(reply(message).encode() + b"\n")
        return True
    return None


def chatters(message):
    out(f'thinking about my move\n\n{{"depth": 3}}\n[1, 2]\n\xff got {message["type"]}\n')


def says(message, kind, text):
    """Answers with a line of its own, in which ID and MOVE stand for the right ones."""
    if message["type"] == kind:
        text = text.replace("ID", str(message["id"])).replace("MOVE", str(message["legal"][0]))
        text = text.replace("LOWER", str(message["legal"][0]).lower())
        text = text.replace("DEEP", "[" * 30_000 + "]" * 30_000)
        return out(text.encode().replace(b"NOT_UTF8", b"\xff\xfe") + b"\n")
    return None


def omits_newline(message):
    return is_turn(message) and out(reply(message))


def replies_oddly(message, how):
    if "legal" not in message:
        return False
    line = reply(message)
    if how == "pieces":
        for piece in (line[:3], line[3:9], line[9:]):
            out(piece)
            time.sleep(0.001)
        return out("\n")
    forms = {
        "crlf": f"{line}\r\n",
        "bom": f"\ufeff{line}\n",
        "spaces": f" \t{line}  \n",
        "twice": f"{line}\n{line}\n",
        "fields": reply(message, depth={"of": [1.5, None]}, note=7) + "\n",
        "floats": line.replace('"move": 3', '"move": 3.0') + "\n",
    }
    return out(forms[how])


def revokes(message):
    if message["type"] == "play" and message["trick"]["cards"]:
        wrong = [card for card in message["hand"] if card not in message["legal"]]
        return wrong and out(reply(message, move=wrong[0]) + "\n")
    return None


def sleeps(message, kind, seconds, times="1"):
    if message["type"] == kind and seen[kind] <= int(times):
        time.sleep(float(seconds))


def burn(seconds):
    """Computes for that long, without Python's lock, so that threads can do it at once."""
    end, data = time.thread_time() + seconds, bytes(100_000)
    while time.thread_time() < end:
        hashlib.sha256(data)


def in_child(work, *arguments):
    if not (pid := os.fork()):
        work(*arguments)
        os._exit(0)
    return pid


def computes(message, seconds, where="itself"):
    if is_turn(message) and where == "itself":
        burn(float(seconds))
    elif is_turn(message):
        os.waitpid(in_child(burn, float(seconds)), 0)


def computes_its_bid(message, *arguments):
    if message["type"] == "bid":
        computes(message, *arguments)


def hangs(message, how, helpers="8"):
    """Never bids, and all but `asleep` keep its core busy meanwhile."""

    def keep_forking():
        if how == "uncounted_children":
            signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        while True:
            pid = in_child(burn, 0.003)
            while os.path.exists(f"/proc/{pid}"):  # so that it is ready, and kept waiting
                os.sched_yield()
                if how == "brief_children":
                    os.waitpid(pid, os.WNOHANG)

    if message["type"] != "bid":
        return
    for _ in range(int(helpers)):
        if how == "threads":
            threading.Thread(target=burn, args=[300], daemon=True).start()
        elif how == "children":
            in_child(burn, 300)
    if how in ("brief_children", "uncounted_children"):
        keep_forking()
    time.sleep(300) if how == "asleep" else burn(300)


def hoards(message, megabytes):
    if nth(message, "bid"):
        seen["hoard"] = b"x" * int(megabytes) * 2**20
        burn(0.1)


def answers_late(message, seconds):
    """Its late card is its last legal one, which the referee would not have chosen."""
    if nth(message, "play") and message["seat"] < 2:
        time.sleep(float(seconds))
        return out(reply(message, move=message["legal"][-1], note="late") + "\n")
    return None


def exits(message, kind, status="3"):
    if message["type"] == kind:
        print("giving up", file=sys.stderr, flush=True)
        if int(status) < 0:
            os.kill(os.getpid(), -int(status))
        sys.exit(int(status))


def saves_and_exits(message, seconds):
    if message["type"] == "game_end":
        time.sleep(float(seconds))
        sys.exit()


def exits_at_trick(message, trick):
    if message["type"] == "play" and len(message["tricks"]) + 1 == int(trick):
        sys.exit(3)
    if is_turn(message) and not seen.get("game_start"):
        sys.exit("no game_start came first")


def closes_output(message):
    if is_turn(message):
        os.close(1)
        time.sleep(300)


def leaves_a_child(message):
    if is_turn(message):
        sleeper()
        os._exit(4)


def will_not_leave(message):
    if message["type"] == "hello":
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        sleeper()
    if message["type"] == "eof":
        time.sleep(300)


def starts_a_daemon(message):
    if message["type"] == "hello":
        sleeper(start_new_session=True)


def notes(message, text):
    print(text, file=sys.stderr)
    return is_turn(message) and out(reply(message, note=text) + "\n")


def notes_its_process(message):
    note = json.dumps([os.getpid(), sorted(os.sched_getaffinity(0))])
    return message["type"] == "bid" and out(reply(message, note=note) + "\n")


def waits_for_file(message, path):
    """Thinks until the test says otherwise."""
    if nth(message, "bid"):
        with open(f"{path}.thinking", "w"):
            pass
        while not os.path.exists(path):
            time.sleep(0.01)


def main(habit, *arguments):
    # With its own buffer, so that PYTHONUNBUFFERED in the environment changes nothing.
    sys.stdout = open(1, "w", closefd=False)  # noqa: SIM115
    for line in sys.stdin:
        message = json.loads(line)
        seen[message["type"]] = seen.get(message["type"], 0) + 1
        if not habit(message, *arguments) and "legal" in message:
            out(reply(message) + "\n")
    if habit is will_not_leave:
        habit({"type": "eof"})


if __name__ == "__main__":
    main(globals()[sys.argv[1]], *sys.argv[2:])
