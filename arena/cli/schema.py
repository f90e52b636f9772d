import json

import click

from protocol.schema import json_schema


@click.command(epilog="Example: arena schema > protocol.schema.json")
def command() -> None:
    """Print the JSON Schema of every line that a bot reads or writes."""
    click.echo(json.dumps(json_schema(), indent=2))
