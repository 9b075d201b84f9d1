PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint docs bench requirements

run: .venv/runnable
	@$(BIN)/python examples/run.py

test: .venv/installed
	$(BIN)/pytest --numprocesses 2

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	git ls-files -z '*.sh' .ci/run | xargs -0 $(BIN)/shellcheck

docs: .venv/installed
	$(BIN)/python docs/generate.py

# DATA and CLONES add the benchmarks on real input. docs/performance.md says what they hold.
bench: .venv/installed
	$(BIN)/python -m benchmarks.against_baseline
	$(BIN)/python -m benchmarks.interfaces
	$(BIN)/python -m benchmarks.growth
	$(BIN)/python -m benchmarks.backlog
	$(BIN)/python -m benchmarks.faults
	$(BIN)/python -m benchmarks.paraphrases $(DATA)
	$(BIN)/python -m benchmarks.flags_generated
	$(BIN)/python -m benchmarks.findings_growth
	$(BIN)/python -m benchmarks.redaction
	$(if $(DATA),$(BIN)/python -m benchmarks.real_input $(DATA))
	$(if $(CLONES),$(BIN)/python -m benchmarks.flags_history $(CLONES))
	$(if $(CLONES),$(BIN)/python -m benchmarks.real_commands $(CLONES)/*)
	$(if $(and $(DATA),$(CLONES)),$(BIN)/python -m benchmarks.pathspecs $(DATA) $(CLONES))

requirements: .venv/installed
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-annotate \
		--custom-compile-command 'make requirements' --output-file requirements.txt pyproject.toml

.venv/runnable: pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement requirements.txt --editable .
	$(BIN)/python -m compileall -q handlers
	touch $@

.venv/installed: .venv/runnable
	$(BIN)/pip install --quiet --requirement requirements.txt --editable '.[dev]'
	touch $@
