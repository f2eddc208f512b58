PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
WORKERS ?= -n 4 --dist worksteal
# The tests start Python hundreds of times.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-all test-slow test-postgresql test-lowest lint words bench lock

run: $(VENV)/.installed
	$(BIN)/python manage.py serve $(ARGS)

PYTEST = env -u DATABASE_URL -u REDIS_URL $(BIN)/pytest $(WORKERS)

# The quick tests, on SQLite. If ARGS names files or folders, all the tests in those.
test: $(VENV)/.installed-dev
	$(PYTEST) $(if $(filter tests%,$(ARGS)),,-m "not slow") $(ARGS)

test-slow: $(VENV)/.installed-dev
	$(PYTEST) -m slow $(ARGS)

# pytest exits with 5 if ARGS selects only tests that need no second database.
test-postgresql: $(VENV)/.installed-dev
	$(BIN)/python -m tests.support.services $(BIN)/pytest $(WORKERS) -m "not once" $(ARGS) \
		|| [ $$? = 5 ]

test-all: $(VENV)/.installed-dev
	$(PYTEST) $(ARGS)
	$(MAKE) test-postgresql

test-lowest: .venv-lowest/.installed
	$(MAKE) test-all VENV=.venv-lowest --assume-old=.venv-lowest/.installed-dev

# Needs Node.js, for the JavaScript.
lint: export THREEFALL_DATA_DIR = $(VENV)/data
lint: $(VENV)/.installed-dev node_modules/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/python manage.py makemigrations --check --dry-run
	npm run --silent lint

# Needs GNU gettext.
words: $(VENV)/.installed
	$(BIN)/python -m tests.words.extraction $(ARGS)

# Needs Node.js, PostgreSQL, Redis, Caddy and Chromium.
bench: $(VENV)/.installed-dev benchmarks/node/node_modules/.installed
	$(BIN)/python -m benchmarks $(ARGS)

# Needs uv.
lock:
	uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate \
		pyproject.toml -o requirements.lock
	uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate \
		pyproject.toml --group dev -c requirements.lock -o requirements-dev.lock

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: requirements.lock | $(BIN)/python
	$(BIN)/python -m pip install -q -r $<
	touch $@

$(VENV)/.installed-dev: requirements-dev.lock | $(BIN)/python
	$(BIN)/python -m pip install -q -r $<
	touch $@

# Needs uv. The lowest version of each dependency that pyproject.toml allows, and today's tools.
.venv-lowest/.installed: pyproject.toml
	uv venv -q --clear --seed --python $(PYTHON) $(@D)
	uv pip compile -q --python $(@D) --resolution lowest-direct $< -o $(@D)/lowest.txt
	uv pip install -q --python $(@D) -r $(@D)/lowest.txt --group dev
	touch $@

node_modules/.installed: package-lock.json
	npm ci --silent
	touch $@

benchmarks/node/node_modules/.installed: benchmarks/node/package-lock.json
	cd benchmarks/node && npm ci --silent
	touch $@
