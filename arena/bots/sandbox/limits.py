"""The limits that a tournament puts on each bot."""

from typing import Literal

from msgspec import Struct

SandboxMode = Literal["auto", "required", "off"]

# These are not for a tournament to change. Each of a seat's two scratch folders has SCRATCH_MB.
SCRATCH_MB = 64
BUILD_MB = 1000
BUILD_MEMORY_MB = 4096
# Threads count too, and a JVM starts some for each core.
PROCESSES, PROCESSES_PER_CORE = 64, 4
OPEN_FILES = 1024


class Limits(Struct, frozen=True):
    """A tournament's limits on each bot. `packages` are those that may be fetched for a bot."""

    faults_allowed: int = 0
    memory_mb: int = 1024
    cores: int = 1
    sandbox: SandboxMode = "auto"
    read: tuple[str, ...] = ()
    packages: Literal["any"] | tuple[str, ...] = "any"
    packages_mb: int = 2000


def most_asked_mb(memory_mb: int) -> int:
    """Return how much memory the system should grant a bot that has this limit.

    The limit itself is enforced by measuring. This only stops a runaway between two looks, and
    leaves room for the heap that a JVM or Node reserves and never touches."""
    return memory_mb + max(1024, memory_mb)
