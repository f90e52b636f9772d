"""Mending the list of people: renaming someone, or removing someone who should not be on it."""

from msgspec.structs import replace

from arena.contest.ledger.contents import Contents, Removal
from arena.contest.organiser.actions import Organiser
from arena.contest.organiser.invitations import one_person, refuse_if_taken, usable_name
from arena.contest.renaming import follow_renames, results_files
from arena.course.people import Person
from arena.errors import InputError
from arena.results.store.reader import open_results
from arena.text import names_meant, shorten, suggest


def rename(organiser: Organiser, old: str, new: str) -> str:
    """Rename a contestant, or one member of a team. Tokens, uploads and games stay theirs."""
    new = usable_name(new)
    ledger = organiser.ledger
    follow_renames(ledger)
    with ledger.changing() as change:
        contents = change.contents
        meant = names_meant(old.strip(), contents.members)
        if len(meant) == 1:
            old = meant[0]
            _refuse_if_used(organiser, contents, old, new)
            for person in contents.members[old]:
                if person.name == old:
                    change.set_person(replace(person, name=new))
            change.rename(old, new)
        else:
            person = _person(old, contents)
            old = person.name
            change.set_person(replace(person, name=new))
        logged = change.log(organiser.who, f"{old} is now {new}.")
    follow_renames(ledger)
    return logged


def _refuse_if_used(organiser: Organiser, contents: Contents, old: str, new: str) -> None:
    if new == old:
        raise InputError(f"{old} has that name already.")
    if new.casefold() != old.casefold():
        refuse_if_taken(organiser.tournament, contents, new)
    for path in results_files(organiser.ledger):
        with open_results(path) as results:
            if results.has_had(new):
                raise InputError(
                    f"Another bot has played as {new}, in {path}. Choose another name."
                )


def remove(organiser: Organiser, name: str) -> str:
    """Take a person off the list. If nobody is left behind their bot, it is withdrawn."""
    with organiser.ledger.changing() as change:
        contents = change.contents
        person = _person(name, contents)
        entrant, outcome = person.entrant, ""
        change.remove_person(person)
        if len(contents.members[entrant]) > 1:
            outcome = f" The rest of {entrant} keep its bot."
        elif last := contents.latest.get(entrant):
            removal = contents.removal_of(entrant) or Removal("withdrawn", "", last.id)
            removals = contents.facts.removals | {entrant: replace(removal, last_upload=last.id)}
            change.set_facts(removals=removals)
            outcome = " Their bot is withdrawn, and its files are kept."
        change.drop_unused_contestants()
        return change.log(organiser.who, f"Removed {person.name}, who can't sign in now.{outcome}")


def _person(name: str, contents: Contents) -> Person:
    if person := one_person(name, contents):
        return person
    names = [known.name for known in contents.people.values()]
    hint = suggest(name, names) or "Nobody has been invited."
    raise InputError(f"There is nobody called {shorten(name, 100)}. {hint}")
