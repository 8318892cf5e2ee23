PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint bench docs

demo: .venv/.installed
	$(BIN)/fieldpost demo

test: .venv/.installed-dev .venv/node_modules/axe-core
	$(BIN)/pytest -n auto --dist worksteal

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.installed-dev
	$(BIN)/pip install --quiet --editable ".[bench]"
	$(BIN)/python -m benchmarks

docs: .venv/.installed-dev
	$(BIN)/python -m tests.support.reference > docs/orders.md

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	$(BIN)/python -m compileall -q compiled digests engine gateway parser templates
	touch $@

.venv/.installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@ .venv/.installed

# Without npm, the tests that need axe are skipped.
.venv/node_modules/axe-core: | $(BIN)/python
	-npm install --silent --no-save --no-audit --no-fund --ignore-scripts --prefix .venv axe-core@4
