PYTHON ?= python3
SCENE ?= village
BIN := .venv/bin

.PHONY: view test lint sweep bench clean

view: .venv/plain
	$(BIN)/mobkit view $(SCENE)

test: .venv/dev
	$(BIN)/pytest $(ARGS)

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pyright --pythonpath $(BIN)/python

# The long runs: every random course, and whole game days.
sweep: .venv/dev
	MOBKIT_COURSES=10000 MOBKIT_DAYS=3 $(BIN)/pytest -m sweep -rP $(ARGS)

bench: .venv/bench
	$(BIN)/python benchmarks/run.py $(ARGS)

clean:
	rm -rf .venv build *.egg-info

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/plain: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/dev .venv/bench: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$(@F)]"
	touch $@
