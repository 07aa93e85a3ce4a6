PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: example test test-sklearn check bench translations

example: .venv/.installed
	$(BIN)/eixo analyze --example students --report build/report.html

test: test-sklearn
	$(BIN)/pytest -q -n auto --dist loadgroup

# scikit-learn's own PCA tests, run on eixo.PCA. The plugin lists the known differences.
test-sklearn: export SCIPY_ARRAY_API := 1
test-sklearn: .venv/.installed-dev
	$(BIN)/pytest -qq -W default --disable-warnings -p tests.estimator.swap \
		--pyargs sklearn.decomposition.tests.test_pca

check: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.installed-dev
	$(BIN)/pip install --quiet --editable ".[bench]"
	$(BIN)/python -m benchmarks $(ONLY)

translations: .venv/.installed-dev
	$(BIN)/python -m tools.translations

.venv/.installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.installed-dev: .venv/.installed
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@
