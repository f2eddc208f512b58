PYTHON ?= python3
BIN := .venv/bin
WORKERS ?= -n 4 --dist worksteal
# The tests start Python hundreds of times.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-lowest lint words bench lock

run: .venv/.installed
	$(BIN)/python manage.py serve $(ARGS)

test: .venv/.installed-dev
test-lowest: .venv-lowest/.installed
test-lowest: BIN := .venv-lowest/bin
test test-lowest:
	env -u DATABASE_URL -u REDIS_URL $(BIN)/pytest $(WORKERS) $(ARGS)
	$(BIN)/python -m tests.support.services $(BIN)/pytest $(WORKERS) -m "not once" $(ARGS)

# Needs Node.js, for the JavaScript.
lint: export THREEFALL_DATA_DIR = .venv/data
lint: .venv/.installed-dev node_modules/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/python manage.py makemigrations --check --dry-run
	npm run --silent lint

# Needs GNU gettext.
words: .venv/.installed
	$(BIN)/python -m tests.words.extraction $(ARGS)

# Needs Node.js, PostgreSQL, Redis and Chromium.
bench: .venv/.installed-dev benchmarks/node/node_modules/.installed
	$(BIN)/python -m benchmarks $(ARGS)

# Needs uv.
lock:
	uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate \
		pyproject.toml -o requirements.lock
	uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate \
		pyproject.toml --group dev -c requirements.lock -o requirements-dev.lock

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: requirements.lock | $(BIN)/python
	$(BIN)/python -m pip install -q -r $<
	touch $@

.venv/.installed-dev: requirements-dev.lock | $(BIN)/python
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
