"""The code that differs between Linux, macOS and Windows. No other code asks which it is on.

`interface.py` and `group.py` say what a system must do. The other files are named for the system
that they serve, and `posix` is what Linux and macOS share.
"""

import sys
import time

from arena.system.interface import System

if sys.platform == "linux":
    from arena.system.linux import Linux as _ThisSystem
elif sys.platform == "win32":
    from arena.system.windows import Windows as _ThisSystem
else:
    from arena.system.macos import MacOS as _ThisSystem

system: System = _ThisSystem()

# The clock that times bots. On Windows before Python 3.13, `time.monotonic` moves in 16 ms steps.
monotonic = time.perf_counter
