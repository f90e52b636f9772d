"""The paths of what ships beside the code. They are laid out alike in a checkout and a wheel."""

from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

PACKAGE = ROOT / "arena"
SAMPLES = ROOT / "sample_bots"
KITS = SAMPLES / "kits"
TOURNAMENTS = ROOT / "tournaments"
DOCS = ROOT / "docs"  # a wheel has only protocol.md and tutorial.md

SAMPLE_NAMES = ("random", "greedy", "heuristic", "counter", "search", "montecarlo")
LANGUAGES = ("python", "javascript", "typescript", "java", "c", "cpp", "rust", "go", "csharp")
