"""Logs the warnings of the arena's own processes, which pytest's filters don't reach.

PYTHONWARNINGS would bind bots too, and a warning made an error can be caught and lost.
"""

import os
import signal
import sys
import warnings

LOG = os.path.join(os.path.dirname(__file__), "warnings.log")


def is_arena(first="", second="", *_):
    if first == "-m":
        return second.partition(".")[0] == "arena"
    return os.path.basename(first) in ("arena", "forking.py")


def log(message, category, filename, lineno, file=None, line=None):
    with open(LOG, "a", encoding="utf-8") as out:
        out.write(f"{filename}:{lineno}: {category.__name__}: {message}\n")


def interrupt(number, frame):
    """Raise KeyboardInterrupt as Python does, and stop minding what is left unclosed.

    It can land between any `open` and its `with`, Python's own imports included.
    """
    warnings.simplefilter("ignore", ResourceWarning)
    raise KeyboardInterrupt


if is_arena(*(word for word in sys.orig_argv[1:] if word != "-P")):
    warnings.simplefilter("default")
    warnings.showwarning = log
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, interrupt)
    signal.default_int_handler = interrupt
