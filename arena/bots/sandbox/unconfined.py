"""No sandbox: the program can do all that the user can."""

import hashlib
import os
from pathlib import Path

from arena import shipped
from arena.bots import cache
from arena.bots.sandbox.launch import Launch, Program, Sandbox
from arena.bots.sandbox.runtimes import limit_variables
from arena.system import system

# A module that replaces itself with the package. A link would do, but Windows may not allow one.
_LOADER = f"""\
import sys
from importlib.util import module_from_spec, spec_from_file_location

spec = spec_from_file_location("arena", {str(shipped.PACKAGE / "__init__.py")!a})
sys.modules["arena"] = module_from_spec(spec)
spec.loader.exec_module(sys.modules["arena"])
""".encode()


class Unconfined(Sandbox):
    confines = False

    def launch(self, program: Program) -> Launch:
        folders = [*(str(tool.parent) for tool in program.tools), *os.get_exec_path()]
        env = {"PATH": os.pathsep.join(folders)} if program.tools else {}
        limits, memory_mb = self.limits, None
        if system.can_cap_memory and limits.sandbox != "off" and not program.is_build:
            memory_mb = limits.memory_mb
            env |= limit_variables(program, limits.cores, memory_mb)
        return Launch(program.argv, str(program.cwd), env | program.env, memory_mb=memory_mb)

    def library(self) -> Path:
        folder = cache.folder() / "library" / hashlib.sha256(_LOADER).hexdigest()[:16]
        if not folder.is_dir():
            with cache.scratch_folder() as scratch, cache.writing():
                staged = Path(scratch, "library")
                staged.mkdir()
                (staged / "arena.py").write_bytes(_LOADER)
                folder.parent.mkdir(exist_ok=True)
                cache.publish(staged, folder)
        return folder

    def place_of(self, packages: Path) -> Path:
        return packages
