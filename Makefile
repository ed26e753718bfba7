PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
JITI := .cache/npm/node_modules/jiti
CONDA_FORGE := micromamba create -q -y --override-channels -c conda-forge

.PHONY: demo test lint docs test-browser test-platforms test-shipping agents test-smoke test-live matrix bench

demo: $(READY)
	@PATH="$$PWD/$(BIN):$$PATH" sh examples/demo.sh

test: $(READY) $(JITI)
	$(BIN)/pytest -q -n auto

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: $(READY)
	$(BIN)/python docs/generate.py

test-browser: $(READY)
	$(BIN)/pytest -q -m browser tests/report

# PowerShell, and the copied bridge on the oldest and the newest Python.
test-platforms: $(READY) .cache/powershell .cache/python-3.9 .cache/python-3.13
	$(BIN)/pytest -q -n auto -m powershell
	HOOKSHIFT_PYTHONS="$$PWD/.cache/python-3.9/bin/python3:$$PWD/.cache/python-3.13/bin/python3" \
		$(BIN)/pytest -q tests/bridge/test_copied_bridge.py -k every_module

test-shipping: $(READY)
	$(BIN)/pytest -q -m shipping tests/test_shipping.py

# The targets below need the real agents, which go to the ignored .cache/.
agents:
	tests/live/install-agents

test-smoke: $(READY) $(JITI) agents
	$(BIN)/pytest -q -m smoke tests/live

test-live: $(READY) $(JITI) .cache/powershell agents
	$(BIN)/pytest -q -m 'live and not matrix' tests/live

matrix: $(READY) $(JITI) agents
	$(BIN)/pytest -q -m matrix tests/live/test_matrix.py

bench: $(READY) $(JITI) agents
	@for script in $(filter-out %/measure.py,$(sort $(wildcard benchmarks/*.py))); do \
		echo "== $$script"; $(BIN)/python $$script || exit; done

$(JITI):
	npm install --prefix .cache/npm --no-package-lock --silent jiti@2.7.0

.cache/powershell:
	$(CONDA_FORGE) -p "$$PWD/$@" powershell

.cache/python-%:
	$(CONDA_FORGE) -p "$$PWD/$@" python=$*

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e '.[dev]'
	touch $@
