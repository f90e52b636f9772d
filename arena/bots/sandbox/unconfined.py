"""No sandbox: the program can do all that the user can."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from arena import shipped
from arena.bots import cache
from arena.bots.sandbox.launch import Launch, Program, Sandbox


class Unconfined(Sandbox):
    confines = False

    def launch(self, program: Program) -> Launch:
        folders = [
            *(str(tool.parent) for tool in program.tools),
            os.environ.get("PATH", os.defpath),
        ]
        path = {"PATH": ":".join(folders)} if program.tools else {}
        return Launch(program.argv, str(program.cwd), path | program.env)

    def library(self) -> Path:
        folder = (
            cache.folder() / "library" / hashlib.sha256(bytes(shipped.PACKAGE)).hexdigest()[:16]
        )
        with cache.writing(), suppress(FileExistsError):
            folder.mkdir(parents=True, exist_ok=True)
            (folder / "arena").symlink_to(shipped.PACKAGE)
        return folder

    def place_of(self, packages: Path) -> Path:
        return packages
