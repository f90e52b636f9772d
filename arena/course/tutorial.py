"""The bots that a student gets by following the manual, built from its pages to stay in step."""

import re
from pathlib import Path

from arena import shipped
from arena.bots.source.files import bot_files

_CODE = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
_CHANGE = re.compile(r"change `([^`]+)` to `([^`]+)`")
_LAST_LINES = 'if __name__ == "__main__":'


def write_tutorial_bots(folder: Path) -> list[Path]:
    """Write the Python kit as it stands after each of the tutorial's steps. Return the folders."""
    kit = bot_files(shipped.KITS / "python")
    start, _, end = kit.paths["strategy.py"].read_text("utf-8").partition(_LAST_LINES)
    steps = _CODE.findall((shipped.DOCS / "tutorial.md").read_text("utf-8"))
    bots = [folder / f"step-{number}" for number in range(1, len(steps) + 1)]
    for number, bot in enumerate(bots, 1):
        kit.copy_to(bot)
        # A later function of one name takes the place of an earlier.
        code = "\n\n".join([start, *steps[:number], _LAST_LINES + end])
        (bot / "strategy.py").write_text(code, "utf-8")
    return bots


def write_workbench_bot(folder: Path) -> Path:
    """Write the Python kit with the change that the workbench's page asks for, and return it."""
    kit, bot = bot_files(shipped.KITS / "python"), folder / "workbench"
    code = kit.paths["strategy.py"].read_text("utf-8")
    for old, new in _CHANGE.findall((shipped.DOCS / "workbench.md").read_text("utf-8")):
        code = code.replace(old, new)
    kit.copy_to(bot)
    (bot / "strategy.py").write_text(code, "utf-8")
    return bot
