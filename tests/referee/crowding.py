"""Making a real machine busy."""

import os
import subprocess
from contextlib import ExitStack, contextmanager

# It ends with its parent, however that ends.
_BUSY_LOOP = "while kill -0 $PPID; do :; done 2>/dev/null"


@contextmanager
def crowded_core(loops):
    """Keeps this thread, and all that it starts, to one core that so many busy loops share."""
    cores = os.sched_getaffinity(0)
    with ExitStack() as stack:
        stack.callback(os.sched_setaffinity, 0, cores)
        os.sched_setaffinity(0, [max(cores)])
        for _ in range(loops):
            # Linux may share a core out by sessions, so each has its own.
            loop = subprocess.Popen(["sh", "-c", _BUSY_LOOP], start_new_session=True)
            stack.callback(stack.enter_context(loop).kill)
        yield
