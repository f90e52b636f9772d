"""How to know a project, fetch for it, build it and run it. A new language is a file with a
`Language` in it, and a line here."""

from arena.bots.languages.c import C
from arena.bots.languages.executable import Executable, Shell
from arena.bots.languages.java import Jar, Java
from arena.bots.languages.javascript import JavaScript
from arena.bots.languages.language import Language
from arena.bots.languages.python import Python
from arena.bots.languages.rust import Rust

LANGUAGES: dict[str, Language] = {
    each.name: each
    for each in (Python(), JavaScript(), Java(), Jar(), C(), Rust(), Shell(), Executable())
}
SOURCE_ENDINGS = tuple(ending for each in LANGUAGES.values() for ending in each.endings)
