# Keep this working with make 3.81, which macOS ships.
VENV := .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt \
  $(INSTALL_FLAGS)
# An editable install compiles nothing, and without bytecode every start of `arena` is slow.
COMPILE := $(BIN)/python -m compileall -q arena protocol
unexport PYTHONDONTWRITEBYTECODE
# One that is named is the only one tried, or a check of one version could pass on another.
CANDIDATES := $(or $(PYTHON),python3 python3.15 python3.14 python3.13 python3.12 python3.11 python)

# The sandbox's own files are imported everywhere, but run only on Linux. A cache's name follows.
MYPY_ELSEWHERE := $(BIN)/mypy arena protocol --follow-imports silent \
  --exclude 'system/linux|sandbox/(bubblewrap|mounts|usage)' --cache-dir .mypy_cache/

.PHONY: demo test test-slow quick smoke windows lint bench test-container clean

demo: $(VENV)/.runtime
	$(BIN)/arena run demo

test: lint $(VENV)/.npm
	$(BIN)/pytest -n 3 --dist worksteal -m 'not slow'

test-slow: $(VENV)/.dev $(VENV)/.npm
	$(BIN)/pytest -n 3 --dist worksteal -m slow

quick: lint
	$(BIN)/pytest -q -n 2 --dist worksteal -m 'quick and not slow'

# A demo that is already stored would play nothing, so this one has a file of its own.
smoke: $(VENV)/.dev
	rm -f $(VENV)/demo.db
	$(BIN)/arena run demo --out $(VENV)/demo.db
	$(BIN)/pytest -n 3 --dist worksteal -m smoke

# Windows' own Python, under Wine. It needs wine and micromamba, and sets up $(VENV)/wine.
windows: $(VENV)/.dev
	$(BIN)/pytest tests/windows

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy arena protocol --platform linux --exclude 'system/(macos|windows)'
	$(MYPY_ELSEWHERE)darwin --platform darwin --exclude 'system/windows'
	$(MYPY_ELSEWHERE)win32 --platform win32 --exclude 'system/(macos|posix)'
	for bot in sample_bots/*/bot.py sample_bots/kits/python docs/examples/learner; do \
	  $(BIN)/mypy $$bot || exit 1; done
	$(BIN)/lint-imports

bench: $(VENV)/.dev
	-$(INSTALL) --only-binary=:all: open-spiel optuna
	$(BIN)/python -m tests.benchmarks $(ONLY)

# It needs root and Podman, and builds an image. See docs/container.md.
test-container: $(VENV)/.dev
	PYTEST=$(BIN)/pytest tests/container/run $(SCRATCH)

clean:
	if [ -f "$(VENV)/pyvenv.cfg" ]; then rm -rf "$(VENV)"; fi

$(VENV)/.created:
	@for python in $(CANDIDATES); do \
	  if $$python -c 'import sys, ensurepip, venv; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; \
	  then echo "Setting up $(VENV) with $$python"; $$python -m venv $(VENV) && touch $@; exit; fi; \
	done; \
	echo "Spades Arena needs Python 3.11 or later, with its venv module, and found none." >&2; \
	echo "  Tried:          $(CANDIDATES)" >&2; \
	echo "  Debian, Ubuntu: sudo apt-get install python3 python3-venv" >&2; \
	echo "  macOS:          brew install python" >&2; \
	echo "  Or name one:    make demo PYTHON=/path/to/python" >&2; \
	exit 1

$(VENV)/.runtime: $(VENV)/.created pyproject.toml constraints.txt
	$(INSTALL) -e .
	@$(COMPILE)
	@touch $@

$(VENV)/.dev: $(VENV)/.created pyproject.toml constraints.txt
	$(INSTALL) -e '.[dev,server,cluster,learn]'
	@$(COMPILE)
	@touch $@ $(VENV)/.runtime

# The workbench's editor, and the pages' accessibility check. Their tests skip without them.
$(VENV)/.npm: $(VENV)/.created
	-npm install --silent --no-save --no-package-lock --ignore-scripts --prefix $(VENV) \
	  axe-core@4.14.1 codemirror@5.65.20 && touch $@
