PYTHON ?= python3
SCENE ?= village
SEEDS ?= 1..10
BIN := .venv/bin
PYTEST := $(BIN)/pytest -n 2 --dist loadgroup

.PHONY: view test lint docs sweep sweep-audit bench bench-peers clean

view: .venv/plain
	$(BIN)/mobkit view $(SCENE)

test: .venv/dev
	$(PYTEST) $(ARGS)

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	mkdir -p .venv/lint && ln -sfn ../.. .venv/lint/mobkit
	$(BIN)/pyright --pythonpath $(BIN)/python

# The manual, as a site. A broken link or a badly formed docstring fails it.
docs: .venv/docs
	$(BIN)/mkdocs build --strict

# The long runs: the tests marked `slow`, every random course, whole game days, the wilderness, the audit and the arena.
sweep: .venv/dev
	MOBKIT_COURSES=10000 MOBKIT_DAYS=3 MOBKIT_FUZZ=5000 MOBKIT_AUDIT_SEEDS=$(SEEDS) \
		$(PYTEST) -m "sweep or slow" -rP $(ARGS)
	$(BIN)/mobkit lab arena

# Only the audit, of every world in tests/lab/audit/worlds.py.
sweep-audit: .venv/dev
	MOBKIT_AUDIT_SEEDS=$(SEEDS) $(PYTEST) -m sweep -rP tests/lab/audit $(ARGS)

bench: .venv/bench
	$(BIN)/python benchmarks/run.py $(ARGS)

# The peers come from Debian's packages.
PEERS := g++ librecast-dev minetest-server minetest-mod-mobs-redo
bench-peers: .venv/bench
	dpkg --status $(PEERS) >/dev/null 2>&1 || $$([ $$(id -u) = 0 ] || echo sudo) apt-get install -y $(PEERS)
	$(BIN)/python benchmarks/run.py peers paths

clean:
	rm -rf .venv build *.egg-info

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/plain: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/dev .venv/docs .venv/bench: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$(@F)]"
	touch $@
