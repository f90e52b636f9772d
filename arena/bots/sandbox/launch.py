"""How to start one program on this machine."""

from msgspec import Struct


class Confinement(Struct, frozen=True):
    """`mounts` are bubblewrap's arguments. `writable` is the folder that a build may change."""

    mounts: tuple[str, ...]
    memory_mb: int
    writable: str | None = None


class Launch(Struct, frozen=True):
    """`env` is added to the host's environment, or when confined is the whole of it."""

    argv: tuple[str, ...]
    cwd: str
    env: dict[str, str] = {}
    confinement: Confinement | None = None
    single_file: bool = False
