PYTHON ?= python3
BIN := .venv/bin
# The tests start the command hundreds of times, and it should be compiled only once.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test lint benchmark

run: .venv/installed
	$(BIN)/grader demo

test: .venv/installed-dev
	$(BIN)/pytest -q -n 3 --dist loadfile --no-loadscope-reorder

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: .venv/installed
	$(BIN)/pip install -q -e '.[benchmark]'
	$(BIN)/python benchmarks/speed.py

$(BIN)/pip:
	$(PYTHON) -m venv .venv

# Installing compiles these; see grader/compiled.py.
TYPED := $(shell find grader -name '*.pxd')
COMPILED := $(TYPED) $(TYPED:.pxd=.py) $(wildcard $(TYPED:.pxd=.pyx))

.venv/installed: pyproject.toml $(COMPILED) | $(BIN)/pip
	$(BIN)/pip install -q -e .
	touch $@

.venv/installed-dev: pyproject.toml $(COMPILED) | $(BIN)/pip
	$(BIN)/pip install -q --no-compile -e '.[dev]'
	touch $@ .venv/installed
