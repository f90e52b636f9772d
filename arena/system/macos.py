"""macOS, as Apple's manual pages describe it. No test runs there."""

import fcntl
import os
from contextlib import ExitStack
from typing import TYPE_CHECKING

from arena.system.posix import Posix

if TYPE_CHECKING:
    from arena.system.group import Group


class MacOS(Posix):
    # Mach-O for one processor, and for several.
    program_marks = (b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"\xca\xfe\xba\xbf")

    def new_group(self, ours: ExitStack, theirs: ExitStack) -> "Group":
        from arena.system.posix_group import PosixGroup

        return PosixGroup(ours, theirs)

    def wheel_platforms(self) -> str:
        return f"macosx.*_({os.uname().machine}|universal2)"

    def sync(self, descriptor: int) -> None:
        """Flush the drive's own cache too, which fsync(2) does not do on macOS."""
        try:
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
        except OSError:  # only some kinds of disk support F_FULLFSYNC
            os.fsync(descriptor)
