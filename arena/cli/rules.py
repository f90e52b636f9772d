from itertools import count
from pathlib import Path
from typing import Unpack

import click

from arena.cli import options
from arena.cli.authoring import like_of
from arena.cli.flags import SettingFlags, overrides_in
from arena.cli.output import say
from arena.results.exports.reader import read_export
from arena.results.sources import is_database
from arena.results.store.reader import open_results
from arena.spades.rules import Rules
from arena.tournament.config.file import loose_tournament
from arena.tournament.config.rules_table import KEYS, read_rules
from arena.userfiles.section import Section
from arena.views.rules import rules_in_force
from arena.views.tables.table import as_json


@click.command(
    epilog="\b\nExamples:\n  arena rules --rules street --rule nil_pass=2\n  arena rules class.toml"
)
@click.argument("source", metavar="[TOURNAMENT | RESULTS]", required=False, type=click.Path())
@options.like_tournament
@options.table_rules
@click.option(
    "--format", type=options.choice("table", "markdown", "json"), help="How to print them."
)
def command(source: str | None, format: str | None, **flags: Unpack[SettingFlags]) -> None:
    """Print the rules in force as plain sentences: a tournament's, or those that the flags give."""
    source, overrides = source or flags["like"], overrides_in(flags)
    played = _played_under(Path(source)) if source else None
    if played is not None:
        rules = read_rules(Section(overrides.rules, "The command line", KEYS), played)
    else:
        rules = loose_tournament([], overrides, say, like_of(source)).rules
    parts, numbers = rules_in_force(rules), count(1)
    if format == "json":
        return click.echo(as_json({"rules": dict(rules), "sentences": parts}), nl=False)
    heading_mark = "## " if format == "markdown" else ""
    blocks = [
        "\n".join(
            [
                heading_mark + heading,
                "",
                *(f"{next(numbers):2}. {sentence}" for sentence in sentences),
            ]
        )
        for heading, sentences in parts.items()
    ]
    click.echo("\n\n".join(blocks))


def _played_under(path: Path) -> Rules | None:
    """Return the rules of a results file or of an export's first game, or else None."""
    if not path.is_file():
        return None
    if is_database(path):
        with open_results(path) as results:
            return results.terms.rules
    if path.suffix.lower() in (".jsonl", ".json"):
        rules: Rules = next(read_export(path)).typed("rules", Rules)
        return rules
    return None
