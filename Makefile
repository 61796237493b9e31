PYTHON ?= python3
BIND ?= 127.0.0.1:8000
BIN := .venv/bin
INSTALLED := .venv/.installed
# With the tests' settings, which touch no portal's data.
MANAGE := DJANGO_SETTINGS_MODULE=tests.settings $(BIN)/python manage.py
ON_EVERY_CORE := --numprocesses auto --maxprocesses 4 --dist worksteal
AS_ROOT = $(if $(filter 0,$(shell id -u)),,sudo)

.PHONY: demo run test test-postgresql test-browser test-system test-manual lint schema install pins

demo: $(INSTALLED)
	env -u DATABASE_URL -u REDIS_URL PORTAL_DATA_DIR=demo-data $(BIN)/python manage.py demo --bind $(BIND)

run: $(INSTALLED)
	$(BIN)/python manage.py serve --bind $(BIND)

test: $(INSTALLED)
	$(BIN)/pytest $(ON_EVERY_CORE)

test-postgresql: $(INSTALLED)
	$(BIN)/python -m tests.system.servers $(BIN)/pytest $(ON_EVERY_CORE) -m postgresql

test-browser: $(INSTALLED)
	$(BIN)/pytest --numprocesses 2 --dist loadfile -m browser tests/browser

test-system: $(INSTALLED)
	$(BIN)/pytest --numprocesses 3 --dist loadfile -m system

test-manual: $(INSTALLED)
	$(AS_ROOT) $(BIN)/pytest -p no:cacheprovider -m manual tests/manual

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(MANAGE) makemigrations --check --dry-run
	$(BIN)/mypy

# After a change to the API.
schema: $(INSTALLED)
	$(MANAGE) spectacular --fail-on-warn --file docs/openapi.yaml

install: $(INSTALLED)

$(INSTALLED): requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -r requirements.txt
	touch $@

# After a change to the dependencies in pyproject.toml. Needs uv.
pins:
	uv pip compile pyproject.toml --quiet --extra dev --universal --python-version 3.11 \
		--no-header --no-annotate --output-file requirements.txt
