# Needs only Python 3.11+ and make. Everything is installed into .venv.

PYTHON ?= python3
PRESET ?= sandbox
ARGS ?=
BIN := .venv/bin
CLIENT := $(BIN)/python -m cluster.client_build
CLIENT_SOURCES := $(shell find gateway/web/src gateway/web/console -type f ! -name '*.gen.ts') $(wildcard gateway/web/*.* shared/protocol/*.py)

.PHONY: run install test test-long lint docs pins

run: install
	@exec $(BIN)/starshard up --data data/$(PRESET) --preset $(PRESET) $(ARGS)

install: .venv/installed gateway/web/dist/game/index.html

# Kernels are compiled once beforehand, or the first clusters' shards would all do it at the same time.
test: install
	$(if $(ARGS),,$(CLIENT) test)
	$(if $(ARGS),,$(BIN)/starshard prepare)
	$(BIN)/pytest $(or $(ARGS),--numprocesses 2 --dist loadgroup --no-loadscope-reorder)

# With the slowest tests, and each fault at full size. It takes hours.
test-long: install
	STARSHARD_LONG=1 $(BIN)/pytest $(ARGS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy deploy/plugins/*/starshard_*
	$(BIN)/lint-imports
	$(CLIENT) lint

docs: install
	$(BIN)/python -m cluster.settings_reference docs/configuration.md
	$(BIN)/python -m cluster.metrics_reference docs/monitoring.md
	$(BIN)/python -m cluster.dashboards helm/starshard/files/dashboards
	$(BIN)/python -m cluster.chart_schema helm/starshard/values.schema.json
	$(BIN)/python -m shared.protocol.reference docs/protocol.md

# Pins whatever is in .venv now.
pins:
	$(BIN)/python -m pip freeze --exclude-editable > constraints.txt

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable '.[dev]'
	@touch $@

gateway/web/dist/game/index.html: $(CLIENT_SOURCES) | .venv/installed
	$(CLIENT) build

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("error: Python 3.11+ is needed; name one with PYTHON=...")'
	$(PYTHON) -m venv .venv
