BIN := .venv/bin
OFFLINE := scripts/offline
BENCHMARKS := $(basename $(notdir $(filter-out benchmarks/_%,$(wildcard benchmarks/*.py))))

.PHONY: demo test lint bench setup lab

demo: setup
	$(BIN)/netgent demo

test: lab lint
	$(OFFLINE) $(BIN)/pytest -m "not slow"

lint: setup
	$(OFFLINE) $(BIN)/ruff check
	$(OFFLINE) $(BIN)/ruff format --check
	$(OFFLINE) $(BIN)/mypy
	$(OFFLINE) $(BIN)/lint-imports

# One benchmark that fails does not keep the others from running.
bench: lab
	$(BIN)/netgent lab install
	$(BIN)/python -m benchmarks.hosts install
	$(BIN)/python -m benchmarks._smollm
	@failed=; $(OFFLINE) $(BIN)/pytest -m slow || failed=slow-tests; \
	for name in $(BENCHMARKS); do \
		echo "== $$name"; $(OFFLINE) $(BIN)/python -m benchmarks.$$name || failed="$$failed $$name"; \
	done; [ -z "$$failed" ] || { echo "Failed:$$failed"; exit 1; }

setup:
	scripts/setup

# Tests and benchmarks have no route off the machine, so all that they use is fetched first.
# These are the apps of `make test`.
lab: setup
	$(BIN)/netgent lab install streambox s3 postgres redis wagtail isso mediamtx janus media-chrome
	$(BIN)/netgent embeddings
