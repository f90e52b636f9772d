"""The variables that tell runtimes a bot's limits. They would otherwise use the machine's."""

import re

from arena.bots.sandbox.launch import Program

# The rest of a JVM's or .NET's memory is for its code, its threads and its collector.
_HEAP_SHARE = 0.6
# Go's limit counts all but its code. It only makes the collector work harder, and can be passed.
_GO_SHARE = 0.8
_OWN_HEAP = re.compile(r"-Xms|-XX:(Initial|Min)HeapSize|-XX:MaxRAM")


def limit_variables(program: Program, cores: int, memory_mb: int) -> dict[str, str]:
    return {
        "OMP_NUM_THREADS": str(cores),
        "JAVA_TOOL_OPTIONS": _java_options(program, memory_mb),
        "GOMEMLIMIT": f"{int(memory_mb * _GO_SHARE)}MiB",
        "DOTNET_GCHeapHardLimit": hex(int(memory_mb * _HEAP_SHARE) * 2**20),
    }


def _java_options(program: Program, memory_mb: int) -> str:
    """Return the options that tell a JVM its heap, which it would size by the host's memory.

    A JVM won't start with a -Xms above its -Xmx, so a bot that sizes its own heap may have all of
    its memory.
    """
    share = 1 if _OWN_HEAP.search(" ".join(program.argv)) else _HEAP_SHARE
    return f"-Xmx{int(memory_mb * share)}m -XX:InitialRAMPercentage=0"
