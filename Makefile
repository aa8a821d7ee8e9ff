PYTHON ?= $(if $(shell command -v python3.15),python3.15,python3)
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
COMPILE := $(BIN)/uv pip compile pyproject.toml --group bare --quiet --no-header --no-annotate
PORT ?= 8000

# Tests start many commands, and each would compile the source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test lint pins

run: .venv/base.installed
	@SANKETVAANI_IMPORT_TEST_SIGNS=$${SANKETVAANI_IMPORT_TEST_SIGNS:-on} \
		exec $(BIN)/python manage.py run --port $(PORT) $(if $(SIGNS),--signs "$(SIGNS)")

test: .venv/dev.installed
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadgroup --no-loadscope-reorder

lint: .venv/dev.installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

pins: .venv/dev.installed
	$(COMPILE) --extra dev --output-file requirements/dev.txt
	$(COMPILE) --constraints requirements/dev.txt --output-file requirements/base.txt

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(None if sys.version_info >= (3, 15) else "SanketVaani needs Python 3.15: make PYTHON=/path/to/python")'
	$(PYTHON) -m venv .venv

# The pins are complete, and leave out on purpose some of what MediaPipe and MoviePy ask for. Only torch may
# add to them, since its builds differ in the CUDA libraries that they need.
.venv/%.installed: requirements/%.txt | $(BIN)/pip
	@echo "Installing $< into .venv. The first time takes a few minutes."
	$(PIP) --no-deps --requirement $<
	$(PIP) --no-warn-conflicts --constraint $< torch
	$(PIP) --no-deps --editable .
	@touch .venv/base.installed $@
