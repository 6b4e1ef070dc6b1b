PYTHON ?= python3
CORES ?= all
INSTALL = (test -x .venv/bin/pip || $(PYTHON) -m venv .venv) && .venv/bin/pip install --quiet --no-compile
export PATH := $(CURDIR)/.venv/bin:$(PATH)
# Modules are compiled when first imported. Compiling all would take longer than installing them.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test lint schema docs site

run: .venv/installed-example
	@conceptbag run config/config.yaml --cores $(CORES)

test: .venv/installed-dev
	OMP_NUM_THREADS=1 pytest --numprocesses auto --dist loadfile --no-loadscope-reorder

lint: .venv/installed-dev
	ruff check
	ruff format --check
	mypy
	lint-imports
	snakefmt --check Snakefile workflow
	snakemake --lint
	zensical build --strict --clean

schema: .venv/installed-dev
	python -m conceptbag.settings.schema > workflow/schemas/config.schema.json

docs: schema
	python docs/write_reference.py

site: .venv/installed-dev
	zensical serve

.venv/installed-example: EXTRAS = example
.venv/installed-dev: EXTRAS = example,encoder,dev
.venv/installed-%: pyproject.toml constraints.txt
	$(INSTALL) --constraint constraints.txt --editable ".[$(EXTRAS)]"
	touch $@
