PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint ui

run: .venv/.ready
	$(BIN)/python train.py -m model=rf,svr,knn optimizer=bas

test: .venv/.ready
	$(BIN)/pytest -n 2 --dist loadfile

lint: .venv/.ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy src

ui: .venv/.ready
	$(BIN)/geomix ui

.venv/.ready: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -c constraints.txt -e '.[app,ctgan,launchers,ray,dev]'
	touch $@
