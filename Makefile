PYTHON ?= python3
BIND ?= 127.0.0.1:8000
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: demo run test test-browser test-system lint install pins

demo: $(INSTALLED)
	env -u DATABASE_URL -u REDIS_URL PORTAL_DATA_DIR=demo-data $(BIN)/python manage.py demo --bind $(BIND)

run: $(INSTALLED)
	$(BIN)/python manage.py serve --bind $(BIND)

test: $(INSTALLED)
	$(BIN)/pytest --numprocesses auto --maxprocesses 4

test-browser: $(INSTALLED)
	$(BIN)/pytest -m browser

test-system: $(INSTALLED)
	$(BIN)/pytest -m system

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: $(INSTALLED)

$(INSTALLED): requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -r requirements.txt
	touch $@

# After a change to the dependencies in pyproject.toml. Needs uv.
pins:
	uv pip compile pyproject.toml --quiet --extra dev --universal --python-version 3.11 \
		--no-header --no-annotate --output-file requirements.txt
