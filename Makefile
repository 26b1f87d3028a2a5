PYTHON ?= python3
BIN := .venv/bin

.PHONY: setup demo test

setup: .venv/.installed

# The lock file pins every version, and pyproject.toml says which are needed on this platform.
.venv/.installed: pyproject.toml requirements.lock
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint requirements.lock \
		--editable '.[dev,benchmarks,gpu,search,tensorboard]'
	touch $@

demo: setup
	$(BIN)/python -m rlframe task=noisy_lift algo=ppo noise=y_uniform_0.05

test: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest --numprocesses 2 --dist loadfile
