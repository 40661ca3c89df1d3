PYTHON ?= python3
BIN := .venv/bin
REAL := .venv-frameworks/bin
NODE_BIN := .ci/js/node_modules/.bin
IN_PARALLEL := --numprocesses auto --maxprocesses 4 --dist worksteal
# The tests start many processes, which should neither compile the package afresh nor each take every core.
LEAN := PYTHONDONTWRITEBYTECODE= OPENBLAS_NUM_THREADS=1

.PHONY: run test test-all lowest lint proxy frameworks recordings libraries bench pictures docs lock browser

run: .venv/.run
	@$(BIN)/shufflescope serve $(ARGS)

test: .venv/.dev browser
	$(LEAN) $(BIN)/pytest $(IN_PARALLEL) -m "not full" $(ARGS)
	@echo 'Large sweeps were sampled; `make test-all` runs them in full.'

# pytest exits with 5 if ARGS names only tests that have no sweep.
test-all: test
	$(LEAN) $(BIN)/pytest $(IN_PARALLEL) -m full $(ARGS) $(if $(ARGS),|| [ $$? = 5 ])

# The tests, with each dependency at the lowest version that pyproject.toml allows.
lowest: browser
	$(PYTHON) -m venv --clear .venv-lowest
	sed -n '/^dependencies/,/^]/s/ *"\([^>]*\)>=\([^,"]*\).*/\1==\2/p' pyproject.toml >.venv-lowest/lowest.txt
	.venv-lowest/bin/pip install --quiet "pip>=25.1"
	.venv-lowest/bin/pip install --quiet -r .venv-lowest/lowest.txt --group dev -e .
	$(LEAN) .venv-lowest/bin/pytest $(IN_PARALLEL) $(ARGS)

lint: .venv/.dev .ci/js/node_modules
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(NODE_BIN)/biome ci --error-on-warnings --config-path .ci/js static .ci/safari.mjs
	$(BIN)/python -m tests.page_types | $(NODE_BIN)/json2ts --no-additionalProperties | sed 's/^export //' >.ci/js/server.d.ts
	$(NODE_BIN)/tsc --project .ci/js
	node .ci/safari.mjs static templates

# Needs openssl and nginx, and installs Debian's nginx if it can.
proxy: .venv/.dev browser
	@command -v nginx >/dev/null || (apt-get update -qq && apt-get install -y -qq nginx)
	$(BIN)/pytest tests/browser/behind_nginx.py

frameworks: .venv/.dev .venv-frameworks/.installed $(if $(ARGS),,recordings)
	$(BIN)/python -m tests.frameworks.compare --python $(REAL)/python $(ARGS)
	$(if $(ARGS),,$(BIN)/python -m tests.frameworks.training --python $(REAL)/python)

recordings: .venv/.dev .venv-libraries/.installed
	$(BIN)/python -m tests.recordings.real --python .venv-libraries/bin/python $(ARGS)

# What the code reader assumes of Lightning, accelerate, Keras and others, held against the real ones. It also runs
# scripts that a diff has changed.
libraries: .venv/.dev .venv-libraries/.installed
	.venv-libraries/bin/python -m tests.frameworks.libraries $(ARGS)

bench: .venv/.dev .venv-frameworks/.installed browser
	$(BIN)/python -m tests.bench --python $(REAL)/python $(ARGS)

pictures: .venv/.dev browser
	$(BIN)/python -m tests.pictures

docs: .venv/.dev
	$(BIN)/python -m tests.reference

browser: .venv/.dev
	@$(BIN)/python -m tests.support.chromium

# Needs uv. The lock files hold versions only, for every platform.
LOCK := uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate pyproject.toml
lock:
	$(LOCK) -o requirements/run.txt
	$(LOCK) --group dev -c requirements/run.txt -o requirements/dev.txt

.venv/.run: pyproject.toml requirements/run.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r requirements/run.txt -e .
	@touch $@

.venv/.dev: .venv/.run requirements/dev.txt
	$(BIN)/pip install --quiet -r requirements/dev.txt
	@touch $@

.venv-frameworks/.installed: requirements/frameworks.txt
	$(PYTHON) -m venv .venv-frameworks
	$(REAL)/pip install --quiet -r requirements/frameworks.txt
	@touch $@

.venv-libraries/.installed: requirements/libraries.txt requirements/frameworks.txt
	$(PYTHON) -m venv .venv-libraries
	.venv-libraries/bin/pip install --quiet -r requirements/libraries.txt
	@touch $@

.ci/js/node_modules: .ci/js/package-lock.json
	npm ci --prefix .ci/js --silent
	@touch $@
