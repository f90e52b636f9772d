# Keep this working with make 3.81, which macOS ships.
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt
# An editable install compiles nothing, and without bytecode every start of `arena` is slow.
COMPILE := $(BIN)/python -m compileall -q arena protocol
unexport PYTHONDONTWRITEBYTECODE
CANDIDATES := $(PYTHON) python3 python3.14 python3.13 python3.12 python3.11 python

.PHONY: demo test lint bench clean

demo: .venv/.runtime
	$(BIN)/arena run demo

test: lint
	$(BIN)/pytest -n 3 --dist worksteal

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy arena protocol
	for bot in sample_bots/*/bot.py sample_bots/kits/python; do $(BIN)/mypy $$bot || exit 1; done
	$(BIN)/lint-imports

bench: .venv/.dev
	$(BIN)/python -m tests.benchmarks $(ONLY)

clean:
	rm -rf .venv

.venv/.created:
	@for python in $(CANDIDATES); do \
	  if $$python -c 'import sys, ensurepip, venv; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; \
	  then echo "Setting up .venv with $$python"; $$python -m venv .venv && touch $@; exit; fi; \
	done; \
	echo "Spades Arena needs Python 3.11 or later, with its venv module, and found none." >&2; \
	echo "  Debian, Ubuntu: sudo apt-get install python3 python3-venv" >&2; \
	echo "  macOS:          brew install python" >&2; \
	echo "  Or name one:    make demo PYTHON=/path/to/python" >&2; \
	exit 1

.venv/.runtime: .venv/.created pyproject.toml constraints.txt
	$(INSTALL) -e .
	@$(COMPILE)
	@touch $@

.venv/.dev: .venv/.created pyproject.toml constraints.txt
	$(INSTALL) -e '.[dev,server,cluster]'
	@$(COMPILE)
	@touch $@ .venv/.runtime
