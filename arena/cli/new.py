import shlex
from pathlib import Path
from typing import Any

import click

from arena import shipped
from arena.bots.kits import copy_kit, missing_toolchain
from arena.bots.source.entry import Entry
from arena.cli.output import say
from arena.text import listing, one_line
from arena.userfiles.writing import writing_to

_ALIASES = {
    "py": "python",
    "python3": "python",
    "js": "javascript",
    "node": "javascript",
    "ts": "typescript",
    "c++": "cpp",
    "cxx": "cpp",
    "rs": "rust",
    "golang": "go",
    "c#": "csharp",
    "cs": "csharp",
    "dotnet": "csharp",
}


class _Language(click.Choice[str]):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        return super().convert(_ALIASES.get(value.lower(), value), param, ctx)


@click.command(epilog="\b\nExamples:\n  arena new mine\n  arena new quick --language rust")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option(
    "--language",
    "-l",
    type=_Language(shipped.LANGUAGES, case_sensitive=False),
    default="python",
    show_default=True,
    help="The kit to copy.",
)
def command(folder: Path, language: str) -> None:
    """Start a bot in DIR, a new or empty folder. It plays every table size as it comes."""
    bot = shlex.quote(Entry(language, folder.absolute()).origin)
    with writing_to(folder):
        files = copy_kit(language, folder)
    strategy = next(name for name in files if Path(name).stem.lower() == "strategy")
    click.echo(one_line(f"Made a {language} bot in {folder}: {listing(files)}."))
    say(
        f"\nEdit `bid` and `play` in {folder / strategy}. Then:\n"
        f"  arena check {bot}\n  arena run {bot} greedy"
    )
    if problem := missing_toolchain(language):
        say(f"\nIt can't play on this machine yet: {problem}")
