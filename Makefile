PYTHON ?= python3
VENV := $(CURDIR)/.venv
export PATH := $(VENV)/bin:$(PATH):$(HOME)/.cargo/bin
export VIRTUAL_ENV := $(VENV)
# Without cached bytecode, every process would compile numpy and the rest again.
unexport PYTHONDONTWRITEBYTECODE
CARGO := --manifest-path bridge/rust/Cargo.toml
NATIVE_SOURCES := $(shell find bridge/rust -name target -prune -o -type f -print)
CALLS_PYTHON := PyAny|\<PyObject|[gs]etattr|call_method|\.call[01]?\(.*py|\.call[01]\(|import(_exception!)?\(|pyo3\((attribute|item)

.PHONY: demo install test test-lowest test-stack lint wheel lock

demo: install
	.venv/bin/pqv2x run

install: .venv/native.stamp
	@.venv/bin/python -m compileall -q bridge/pqv2x

test: install
	scripts/system-packages test
	.venv/bin/pytest --numprocesses 2

# The oldest release that pyproject.toml allows of each library goes in front of the locked one.
LOWEST ?= $(VENV)/lowest
test-lowest: install
	.venv/bin/uv pip install --quiet --target $(LOWEST) --reinstall --resolution lowest-direct \
		--upgrade --all-extras --requirements pyproject.toml
	PYTHONPATH=$(LOWEST) $(MAKE) test

# Builds the images and runs them: see CONTRIBUTING.md. STACK=quick needs no OMNeT++.
STACK ?= *
test-stack: install
	scripts/system-packages test
	.venv/bin/pytest --timeout 0 --capture no --verbose tests/docker/stack_$(STACK).py

lint: install
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports
	echo pqv2x._native.__all__ | .venv/bin/python -m mypy.stubtest pqv2x._native \
		--mypy-config-file pyproject.toml --allowlist /dev/stdin
	@# Rust never calls Python: it holds no Python object, and reads none by name.
	! grep -rnE '$(CALLS_PYTHON)' --include '*.rs' --exclude-dir target bridge/rust
	! grep -nE '(from|import) (pqv2x|\.)' bridge/pqv2x/_native.pyi
	cargo fmt $(CARGO) --all --check
	cargo clippy $(CARGO) --locked --workspace --all-targets -- --deny warnings

wheel: install
	.venv/bin/maturin build --release --out dist

lock: .venv/bin/uv
	.venv/bin/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		--all-extras --group dev pyproject.toml --output-file requirements.lock

# Each stamp is written last, so an interrupted install never passes as ready.
.venv/bin/uv:
	scripts/system-packages run
	$(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet uv

.venv/packages.stamp: requirements.lock | .venv/bin/uv
	.venv/bin/uv pip install --requirements requirements.lock
	touch $@

.venv/native.stamp: export PQV2X_FOR_THIS_MACHINE := 1
.venv/native.stamp: .venv/packages.stamp pyproject.toml $(NATIVE_SOURCES)
	.venv/bin/cmake -P bridge/rust/liboqs/build.cmake
	@# maturin overwrites in place, which would crash a run that has the old libraries loaded.
	rm -f bridge/pqv2x/_native.abi3.so bridge/pqv2x/_liboqs/lib/liboqs.so
	.venv/bin/maturin develop --release --uv
	@# This caches the bytecode of what a study imports.
	.venv/bin/python -c 'import traci, pqv2x.cli.sweeps, pqv2x.experiment.api, pqv2x.report.page'
	touch $@
