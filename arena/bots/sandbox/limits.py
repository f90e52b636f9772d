"""What a tournament allows each seat."""

from typing import Literal

from msgspec import Struct

SandboxMode = Literal["auto", "required", "off"]


class Limits(Struct, frozen=True):
    faults_allowed: int = 0
    memory_mb: int = 1024
    cores: int = 1
    sandbox: SandboxMode = "auto"
    read: tuple[str, ...] = ()
