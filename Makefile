PYTHON ?= python3
DATA ?= ../shared/data
BIN = .venv/bin
NODE = .venv/node_modules
PARALLEL = --numprocesses 2 --dist loadfile --max-worker-restart 0

.PHONY: demo test quick windows oldest lint lint-extension manual reference keywords benchmark linker editor affairs namer proper-names adapter

demo: .venv/runs
	$(BIN)/shluk demo

test: lint manual $(if $(shell command -v npm),lint-extension)
	$(BIN)/pytest $(PARALLEL)

quick: .venv/develops
	$(BIN)/pytest $(PARALLEL) -m "not slow and not encoder"

windows: .venv/develops
	.ci/windows -m shluk demo
	.ci/windows -m pytest $(PARALLEL) -m "not slow"
	.ci/windows -m pytest tests/test_guides.py

oldest: .venv/develops
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .oldest
	$(BIN)/uv pip install --quiet --python .oldest --resolution lowest-direct --editable ".[dev]"
	.oldest/bin/pytest

lint: .venv/develops
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

lint-extension: $(NODE)/ready
	$(NODE)/.bin/tsc --project jsconfig.json
	$(NODE)/.bin/oxlint --deny-warnings --deny suspicious src/shluk/extension

manual: .venv/develops
	$(BIN)/mkdocs build

reference: .venv/develops
	$(BIN)/python -m tests.reference

keywords: .venv/develops
	$(BIN)/python -m tests.keywords
	$(BIN)/ruff format src/shluk/keywords.py

benchmark: .venv/develops .peers/ready
	$(BIN)/python -m benchmarks $(DATA) $(PARTS)

linker: .venv/develops
	$(BIN)/python -m benchmarks.fit_linker $(DATA) src/shluk/data/linker.npz

editor: .venv/develops
	$(BIN)/python -m benchmarks.fit_editor $(DATA)

affairs: .venv/develops
	$(BIN)/python -m benchmarks.fit_affairs $(DATA)

namer: .venv/develops
	$(BIN)/python -m benchmarks.fit_namer $(DATA)

proper-names: .venv/develops
	$(BIN)/python -m benchmarks.fit_proper $(DATA)

adapter: .venv/develops .peers/ready
	mkdir -p build
	$(BIN)/python -m benchmarks.adapter_sets $(DATA) build/adapter_sets.jsonl.gz
	.peers/bin/python -m benchmarks.fit_adapter build/adapter_sets.jsonl.gz src/shluk/data/adapter.npz

.venv/runs: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/develops: .venv/runs
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@

# axe-core is for the browser tests' accessibility checks.
$(NODE)/ready: Makefile | .venv/runs
	npm install --silent --no-save --prefix .venv axe-core@4 typescript@7 @types/chrome@0.3 oxlint@1
	touch $@

.peers/ready: benchmarks/peers.txt
	$(PYTHON) -m venv .peers
	.peers/bin/pip install --quiet --requirement $<
	touch $@
