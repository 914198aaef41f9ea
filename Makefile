PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin

.PHONY: demo test test-quick lint install dist lock

demo: install
	COREFBOARD_DATA="$${COREFBOARD_DATA:-.demo}" $(BIN)/corefboard serve --demo --port $(PORT)

test: .venv/dev-installed
	$(BIN)/pytest -n 2 --dist loadfile $(TESTS)

test-quick: .venv/dev-installed
	$(BIN)/pytest -n 2 --dist loadfile --quick -q -rfE $(TESTS)

lint: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/django-admin makemigrations --check --dry-run --settings tests.settings

install: .venv/installed

dist:
	rm -f dist/corefboard*.whl
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip wheel --quiet --no-deps --wheel-dir dist . ./scoring

.venv/installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "corefboard needs Python 3.11 or later: make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement requirements.txt
	$(BIN)/pip install --quiet --no-deps --editable .
	touch $@

.venv/dev-installed: .venv/installed requirements-dev.txt
	$(BIN)/pip install --quiet --requirement requirements-dev.txt
	touch $@

# Needs uv. Add UPGRADE=--upgrade to move to the newest versions that pyproject.toml allows.
COMPILE = uv pip compile --quiet --universal --python-version 3.11 --custom-compile-command "make lock" $(UPGRADE)
lock:
	$(COMPILE) pyproject.toml --extra s3 --output-file requirements.txt
	$(COMPILE) pyproject.toml --all-extras --constraint requirements.txt --no-annotate --output-file requirements-dev.txt
