# Needs Python 3.11 or newer, git and make. Each target sets up what it needs in .venv.

VENV ?= .venv
BIN := $(VENV)/bin
PYTHON ?= $(shell for name in python3 python3.11 python3.12 python3.13 python3.14 python; do \
	$$name -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$name && break; done)
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable

.PHONY: demo test test-oldest lint types types-windows clean

demo: $(VENV)/.installed
	@$(BIN)/carry demo

test: $(VENV)/.installed-dev
	$(BIN)/pytest --quiet --dist worksteal --numprocesses auto --maxprocesses 8

# The tests again, with the lowest version of each dependency that pyproject.toml allows.
test-oldest:
	$(MAKE) VENV=$(VENV)/oldest $(VENV)/oldest/.installed-dev
	sed -n '/^dependencies/,/^]/s/ *"\([^">]*\)>=\([^,]*\),<[^;"]*\(.*\)",/\1==\2\3/p' pyproject.toml >$(VENV)/oldest/lowest.txt
	$(VENV)/oldest/bin/python -m pip install --quiet --requirement $(VENV)/oldest/lowest.txt
	$(MAKE) VENV=$(VENV)/oldest test

lint: types types-windows
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports

types: $(VENV)/.installed-dev
	$(BIN)/mypy

types-windows: $(VENV)/.installed-dev
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/windows

clean:
	rm -rf $(VENV) .hypothesis .import_linter_cache .mypy_cache .pytest_cache .ruff_cache

$(BIN)/pip:
	$(or $(PYTHON),$(error Python 3.11 or newer was not found. Name it: make PYTHON=/path/to/python)) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) .
	@touch $@

$(VENV)/.installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) '.[dev]'
	@touch $@ $(VENV)/.installed
