# Every target sets up what it needs, in .venv/.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt
DATA := $(if $(OUTPLAY_DATA),--data "$(OUTPLAY_DATA)/blotto")
BENCHMARKS := product limits judges tournament voronoi voronoi_whole_board market market_logit \
	market_places market_proofs blotto guess room grid camera proofs workbench cluster

.PHONY: demo test test-slow fuzz lint wheel-check lowest-check bench bench-long docs

demo: .venv/installed
	$(BIN)/outplay puzzles --pictures pictures $(DATA)

test: .venv/installed-dev
	$(BIN)/pytest -q -n auto --maxprocesses 4 --dist loadfile

test-slow: .venv/installed-dev
	$(BIN)/pytest -q -m slow

fuzz: .venv/installed-dev
	HYPOTHESIS_PROFILE=long $(BIN)/pytest -q -n auto -k fuzz

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

wheel-check: .venv/installed-dev
	$(BIN)/python scripts/check_install.py

lowest-check: .venv/installed-dev
	$(BIN)/python scripts/check_lowest.py

bench: .venv/installed-peers
	for script in $(BENCHMARKS); do $(BIN)/python -m benchmarks.$$script --record $(ARGS) || exit; done

bench-long:
	$(MAKE) bench ARGS=--long

docs: .venv/installed
	$(BIN)/python scripts/reference_pages.py

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else "outplay needs Python 3.11 or later: try make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e .
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e ".[dev]"
	@touch $@ .venv/installed

.venv/installed-peers: .venv/installed-dev benchmarks/peers.txt
	$(INSTALL) -r benchmarks/peers.txt
	@touch $@
