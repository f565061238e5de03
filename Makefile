PYTHON ?= python3
BIN := .venv/bin
CORPUS ?= ../shared/corpus

.PHONY: run test lint bench train

run: .venv/installed-core
	$(BIN)/python examples/demo.py $(if $(URL),'$(URL)')

test: .venv/installed-test
	$(BIN)/pytest -n 2

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-dev
	$(BIN)/python benchmarks/speed.py $(CORPUS)/dev-events.jsonl.xz
	$(BIN)/python benchmarks/crawl.py $(CORPUS)/dev-events.jsonl.xz
	$(BIN)/python benchmarks/reading_process.py $(CORPUS)/dev-*.jsonl.xz
	$(BIN)/python benchmarks/export.py

train: .venv/installed-train
	$(BIN)/eventspider train $(CORPUS)/train-*.jsonl.xz --out models --folds build/folds
	$(BIN)/python -m eventspider.training.teaching models build/folds $(CORPUS)/train-events.jsonl.xz

EXTRAS-core :=
EXTRAS-test := [test]
EXTRAS-train := [train]
EXTRAS-dev := [test,dev,elasticsearch,render,redis,teacher,deploy]

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.$(EXTRAS-$*)'
	touch $@
