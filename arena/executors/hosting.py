"""Where a run's games are played. None of this changes a result."""

from msgspec import Struct


class Tls(Struct, frozen=True):
    ca_file: str
    cert: str
    key: str


class Hosting(Struct, frozen=True):
    """Without `cluster`, a scheduler's address, they are played on this machine."""

    jobs: int | None = None
    pin: bool = True
    trace: bool = False
    cluster: str | None = None
    tls: Tls | None = None
