import sys
from contextlib import nullcontext

import click

from arena.cli import options
from arena.cli.output import say
from arena.contest.location import find_results
from arena.contest.revealing import refuse_if_in_use
from arena.results.exports.anonymous import anonymous
from arena.results.exports.writer import Repeats, exported_hands
from arena.results.store.reader import open_results
from arena.tournament.shown_deals import note_deals_shown
from arena.views.export import decision_lines, game_line, json_line, repeats_note
from arena.views.privacy import export_reader, needs_anonymity
from arena.views.tables.games import name_in


@click.command(
    epilog="\b\nExamples:\n  arena export > games.jsonl\n  arena export --decisions results/demo.db"
)
@options.results
@click.option("--decisions", is_flag=True, help="A line for each request, with its move.")
@click.option("--hands", is_flag=True, help="A flat line for each seat of each hand.")
@click.option("--bot", metavar="NAME", help="With --decisions or --hands, only this bot's.")
@click.option("--hidden", is_flag=True, help="With --decisions, add every seat's cards.")
@click.option("--distinct", is_flag=True, help="Leave out games that repeat another move for move.")
@click.option(
    "--reveal", is_flag=True, help="Include the seed, so that anyone can verify the deals."
)
@click.option("--logs", is_flag=True, help="Include strangers' logs, replies and notes.")
@click.option("--names", is_flag=True, help="With --reveal, name a panel's entrants.")
def command(
    results: str | None, decisions: bool, hidden: bool, distinct: bool, reveal: bool, logs: bool,
    names: bool, hands: bool, bot: str | None,
) -> None:  # fmt: skip
    """Print the games that count in the standings, one JSON line each.

    RESULTS is a results file. The default is the newest in results/.
    """
    if decisions and hands:
        raise click.UsageError("Give --decisions or --hands, and not both.")
    if (decisions or hands) and reveal:
        raise click.UsageError("--reveal goes with games, not with --decisions or --hands.")
    if bot is not None and not (decisions or hands):
        raise click.UsageError("--bot goes with --decisions or --hands.")
    if hidden and not decisions:
        raise click.UsageError("--hidden goes with --decisions. A game has all its cards already.")
    path = find_results(results, say)
    if reveal:
        refuse_if_in_use(path)
        note_deals_shown(path)
    with open_results(path) as stored:
        is_anonymous = reveal and needs_anonymity(stored, names, logs)
        if is_anonymous:
            say("A panel's entrants and games are numbered at random. --names names them.")
        with anonymous(stored) if is_anonymous else nullcontext(stored) as shown:
            reader, bot = export_reader(shown, logs, reveal), name_in(shown.setup, bot)
            everyone = (name for entrant in shown.setup.entrants for name in entrant.bots)
            if not (hands or all(map(reader.sees, everyone))):
                say("Strangers' logs, replies and notes are left out. --logs includes them.")
            repeats = Repeats(distinct)
            for record in repeats.among(shown.records()):
                if decisions:
                    sys.stdout.writelines(decision_lines(shown, record, reader, hidden, bot))
                elif hands:
                    sys.stdout.writelines(map(json_line, exported_hands(shown.terms, record, bot)))
                else:
                    sys.stdout.write(game_line(shown, record, reader))
    if decisions and repeats.count and not distinct:
        say(f"{repeats_note(repeats)} --distinct leaves them out.")
