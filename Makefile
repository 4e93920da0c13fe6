PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
GMINER := $(BIN)/gminer

.DELETE_ON_ERROR:
.PHONY: demo test lint bench

demo: $(VENV)/installed
	$(GMINER) generate barabasi --vertices 1000 --edges-per-vertex 3 --labels 3 --out results/demo/graph.edgelist
	$(GMINER) mine results/demo/graph.edgelist --minsup 2% --max-vertices 4 --out results/demo/run --overwrite

test: $(VENV)/installed-test
	$(BIN)/pytest -q -n 2

lint: $(VENV)/installed-test $(VENV)/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: $(VENV)/installed
	$(BIN)/python -m benchmarks $(if $(DATA),--data "$(DATA)") $(BENCH)

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/installed-%: $(VENV)/installed
	$(BIN)/pip install --quiet --editable ".[$*]"
	touch $@

include experiments.mk
