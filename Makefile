# Each target sets up its own virtual environment in .venv first.
# On Windows the commands may go to cmd.exe, so they use only what it and sh both take.
ON_WINDOWS := $(filter Windows_NT,$(OS))
PYTHON ?= $(if $(ON_WINDOWS),python,python3)
BIN := .venv/$(if $(ON_WINDOWS),Scripts,bin)

.PHONY: demo test test-slow test-bounds test-browser lint docs reference examples bench validate studies baseline lessons pictures

demo: .venv/installed
	"$(BIN)/alife" run earth --out runs/earth

test: .venv/installed-dev
	"$(BIN)/pytest" -n auto -m "not slow and not browser"

# Compiled kernels check no bounds, so the property tests run a second time with checks on.
test-slow: .venv/installed-dev
	"$(BIN)/pytest" -n auto -m slow
	$(MAKE) test-bounds

test-bounds: export NUMBA_BOUNDSCHECK = 1
test-bounds: .venv/installed-dev
	"$(BIN)/pytest" tests/automaton/test_engine.py tests/laws/test_invariants.py tests/laws/test_twin.py -m "not slow"

# Needs `chromium` on the PATH.
test-browser: .venv/installed-test-browser
	"$(BIN)/pytest" -m browser tests/browser

lint: .venv/installed-dev
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"
	"$(BIN)/lint-imports" --no-cache

# Builds the manual as a site. Any warning, such as a broken link, is an error.
docs: .venv/installed-docs
	"$(BIN)/sphinx-build" --quiet --fail-on-warning --fresh-env --conf-dir docs --doctree-dir build/doctrees . build/site
	@echo Open build/site/index.html in a browser.

# Writes the pages of the reference that come from the source.
reference: .venv/installed-dev
	"$(BIN)/python" -m docs.generate

# Runs the manual's examples, and writes what they print and draw into its pages.
examples: .venv/installed-dev
	"$(BIN)/pytest" -n auto --renew tests/manual/test_examples.py

bench: .venv/installed-bench
	"$(BIN)/python" benchmarks/run.py

# The long checks of the model's behaviour that analysis/earth/earth_checks.md reports.
validate: .venv/installed
	"$(BIN)/python" -m analysis.earth.earth_checks

# Runs every study in analysis/, which takes hours. The same command goes on after a stop.
studies: .venv/installed-studies
	"$(BIN)/python" -m analysis $(ONLY)

# Records the seeded runs' digests again, after LAWS_VERSION has been raised or a table has changed.
baseline: .venv/installed-dev
	cd tests && ../$(BIN)/python -m baseline.record

# Runs the notebooks in lessons/, and saves them with their outputs.
lessons: .venv/installed-dev
	"$(BIN)/python" lessons/refresh.py

# Draws the manual's pictures of worlds and of the viewer again. Needs `chromium` on the PATH.
pictures: .venv/installed-test-browser
	"$(BIN)/python" -m docs.pictures

.venv/pyvenv.cfg:
	@$(PYTHON) -c "import sys; sys.exit('alife needs Python 3.11 or newer. Try: make PYTHON=python3.12' if sys.version_info < (3, 11) else 0)"
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | .venv/pyvenv.cfg
	@echo Installing alife into .venv
	"$(BIN)/python" -m pip install --quiet --disable-pip-version-check --editable .
	@echo installed > $@

.venv/installed-%: pyproject.toml | .venv/pyvenv.cfg
	"$(BIN)/python" -m pip install --quiet --disable-pip-version-check --editable ".[$*]"
	@echo installed > $@
