"""No sandbox: the program can do all that the user can."""

import os
from pathlib import Path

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

    def place_of(self, packages: Path) -> Path:
        return packages
