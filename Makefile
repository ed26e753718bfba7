PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
JITI := .cache/npm/node_modules/jiti
LINTERS := .cache/linters/node_modules/eslint
OLDEST := .cache/python-3.9
NEWEST := .cache/python-3.15
TOO_OLD := .cache/python-3.8
NEWEST_AGENTS := .cache/agents-newest
CONDA_FORGE := micromamba create -q -y --override-channels -c conda-forge

.PHONY: demo test lint docs test-browser test-linters downloads windows test-platforms test-shipping agents test-smoke test-live test-differential test-newest matrix bench

demo: $(READY)
	@PATH="$$PWD/$(BIN):$$PATH" sh examples/demo.sh

test: $(READY) $(JITI)
	$(BIN)/pytest -q -n auto --dist worksteal

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: $(READY)
	$(BIN)/python docs/generate.py

test-browser: $(READY)
	$(BIN)/pytest -q -m browser tests/report

test-linters: $(READY) $(LINTERS)
	$(BIN)/pytest -q -m linters tests/convert/test_project_tools.py

downloads: agents windows $(LINTERS) .cache/powershell $(OLDEST) $(NEWEST) $(TOO_OLD)

windows:
	tests/windows/install

# PowerShell, Windows Python under Wine, and the copied bridge on the oldest and the newest Python.
test-platforms: $(READY) windows .cache/powershell $(OLDEST) $(NEWEST) $(TOO_OLD)
	$(BIN)/pytest -q -n auto -m powershell
	$(BIN)/pytest -q -m wine tests/windows
	HOOKSHIFT_PYTHONS="$$PWD/$(OLDEST)/bin/python3:$$PWD/$(NEWEST)/bin/python3" \
		HOOKSHIFT_OLD_PYTHON="$$PWD/$(TOO_OLD)/bin/python3" \
		$(BIN)/pytest -q tests/bridge/test_copied_bridge.py tests/bridge/test_bundle.py tests/bridge/test_lazy_os.py

test-shipping: $(READY)
	$(BIN)/pytest -q -m shipping tests/test_shipping.py

# The targets below need the real agents, which go to the ignored .cache/.
agents:
	tests/live/install-agents

test-smoke: $(READY) $(JITI) agents
	$(BIN)/pytest -q -m smoke tests/live

test-live: $(READY) $(JITI) .cache/powershell agents
	$(BIN)/pytest -q -m 'live and not matrix' tests/live --ignore tests/live/differential

# PAIR narrows it: codex-to-pi is one pair, and to-pi all that have one target.
test-differential: $(READY) agents
	$(BIN)/pytest -q -m 'live and not smoke' -k '$(PAIR)' tests/live/differential

# Only the test that is left out needs the pinned versions.
test-newest: $(READY) $(JITI) agents
	tests/live/install-agents --newest $(NEWEST_AGENTS)
	HOOKSHIFT_PINNED_AGENTS="$${HOOKSHIFT_AGENTS:-.cache/agents}" HOOKSHIFT_AGENTS=$(NEWEST_AGENTS) \
		$(BIN)/pytest -q -m 'smoke or changes' tests/live \
		--deselect tests/live/test_status.py::test_each_install_shows_a_version_that_its_provider_states

matrix: $(READY) $(JITI) agents
	$(BIN)/pytest -q -n auto -m matrix tests/live/test_matrix.py

bench: $(READY) $(JITI) $(OLDEST) $(NEWEST) agents
	$(BIN)/python benchmarks/bridge_call.py $(OLDEST)/bin/python3 $(NEWEST)/bin/python3
	@for script in $(filter-out %/measure.py %/bridge_call.py,$(sort $(wildcard benchmarks/*.py))); do \
		echo "== $$script"; $(BIN)/python $$script || exit; done

$(JITI):
	npm install --prefix .cache/npm --no-package-lock --silent jiti@2.7.0

$(LINTERS):
	npm install --prefix .cache/linters --no-package-lock --silent prettier@3 eslint@10 @eslint/js@10

.cache/powershell:
	$(CONDA_FORGE) -p "$$PWD/$@" powershell

.cache/python-%:
	$(CONDA_FORGE) -p "$$PWD/$@" python=$*

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e '.[dev]'
	$(BIN)/python -m compileall -q hookshift
	touch $@
