"""Telling whether a Python program reads its input, by the functions that it calls.

A training script imports the same modules as the bot does, so their text alone can't tell the two
apart. Calls are followed by name, which may find too many but not too few.
"""

import ast
import warnings
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_READERS = ("input", "FileInput", "run_bot")
# These hand the program's input on to another, unless they are given one.
_STARTERS = ("run_path", "run_module", "system", "execv", "execvp", "execl", "execlp")
_SUBPROCESSES = ("run", "call", "check_call", "Popen")


def reads_its_input(texts: Mapping[str, str], main: str, entry_point: str = "") -> bool:
    """Return whether running `main` may read the standard input.

    `texts` are the program's files, by name. With an `entry_point`, the program starts at that
    function. Raises `SyntaxError` and its like, as `ast.parse` does.
    """
    trees = {name: _parse(text) for name, text in texts.items()}
    functions = defaultdict(list)
    for file, tree in trees.items():
        for node in ast.walk(tree):
            if isinstance(node, _FUNCTIONS):
                functions[node.name].append((file, node))

    due: list[tuple[str, ast.AST]] = [*trees.items(), *functions[entry_point]]
    seen: set[tuple[str, ast.AST]] = set()
    while due:
        file, start = due.pop()
        for node in _running(start, is_started=file == main and not entry_point):
            if _reads(node):
                return True
            named = functions[_name_of(node)]
            own = [found for found in named if found[0] == file and isinstance(node, ast.Name)]
            new = set(own or named) - seen
            due += new
            seen |= new
    return False


@lru_cache(maxsize=512)
def _parse(text: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(text)


def _running(node: ast.AST, is_started: bool) -> Iterator[ast.AST]:
    """Yield the nodes that run when `node` does. That leaves out the functions that it only
    defines, and the main part of an imported file."""
    for child in ast.iter_child_nodes(node):
        is_defined = isinstance(child, _FUNCTIONS) and not child.name.startswith("__")
        is_main_part = isinstance(child, ast.If) and "__name__" in ast.unparse(child.test)
        if not (is_defined or (is_main_part and not is_started)):
            yield child
            yield from _running(child, is_started)


def _name_of(node: ast.AST) -> str:
    match node:
        case ast.Name(id=name) | ast.Attribute(attr=name) | ast.alias(name=name, asname=str()):
            return name
    return ""


def _reads(node: ast.AST) -> bool:
    match node:
        case ast.Name(id="stdin") | ast.Attribute(ast.Name(id="sys"), "stdin" | "__stdin__"):
            return True
        case ast.Call(called, [ast.Constant(0), *_]):
            return _name_of(called) in ("open", "fdopen", "read")
        case ast.Call(ast.Attribute(ast.Name(id="subprocess"), name), _, options):
            is_fed = any(option.arg in ("stdin", "input") for option in options)
            return name in _SUBPROCESSES and not is_fed and "'arena'" not in ast.unparse(node)
        case ast.Call(called):
            return _name_of(called) in (*_READERS, *_STARTERS)
    return False
