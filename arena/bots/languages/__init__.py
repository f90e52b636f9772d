"""How to recognise a project, fetch for it, build it and run it. A new language is a file with a
`Language` in it, and a line here."""

from arena.bots.languages.bot_toml import BotToml
from arena.bots.languages.c import C
from arena.bots.languages.csharp import CSharp
from arena.bots.languages.executable import Built, Script
from arena.bots.languages.go import Go
from arena.bots.languages.java import Java
from arena.bots.languages.javascript import JavaScript
from arena.bots.languages.language import Language
from arena.bots.languages.others import Other
from arena.bots.languages.python import Python
from arena.bots.languages.rust import Rust

_BUILT_HERE = (Python(), JavaScript(), Java(), C(), Rust(), Go(), CSharp())
LANGUAGES: dict[str, Language] = {
    language.name: language for language in (*_BUILT_HERE, Script(_BUILT_HERE), Built(), Other())
}
BOT_TOML = BotToml(_BUILT_HERE)
SOURCE_ENDINGS = tuple(ending for language in LANGUAGES.values() for ending in language.endings)
