PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
JITI := .cache/npm/node_modules/jiti

.PHONY: demo test lint test-live test-smoke matrix bench docs agents

demo: $(READY)
	@PATH="$(CURDIR)/$(BIN):$$PATH" sh examples/demo.sh

test: $(READY) $(JITI)
	$(BIN)/pytest -q -n auto

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The targets below need the real agents, which go to the ignored .cache/.
agents:
	tests/live/install-agents

test-smoke: $(READY) agents
	$(BIN)/pytest -q -m smoke tests/live

test-live: $(READY) agents
	$(BIN)/pytest -q -m 'live and not matrix' tests/live

matrix: $(READY) agents
	$(BIN)/pytest -q -m matrix tests/live/test_matrix.py

bench: $(READY) $(JITI) agents
	@for script in $(filter-out %/measure.py,$(sort $(wildcard benchmarks/*.py))); do echo "== $$script"; $(BIN)/python $$script || exit; done

$(JITI):
	npm install --prefix .cache/npm --no-package-lock --silent jiti@2.7.0

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e '.[dev]'
	touch $@
