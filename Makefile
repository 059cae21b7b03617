# Needs Python 3.11 or later, and make. docs/development.md says more.
PYTHON ?= python3
VENV ?= .venv
OUT ?= build/example

BIN := $(abspath $(VENV))/bin
BOOK := examples/book/metadata.yaml $(sort $(wildcard examples/book/[0-9]*.md))
BUNDLED_PANDOC = $(shell "$(BIN)/python" -c 'import pypandoc; print(pypandoc.get_pandoc_path())')
PANDOC ?= $(or $(shell command -v pandoc),$(BUNDLED_PANDOC))
BUILD = "$(PANDOC)" $(BOOK) --standalone --filter "$(BIN)/bbi"

.PHONY: example test test-training lint benchmark
# Two installs into one environment would spoil each other.
.NOTPARALLEL:

example: $(VENV)/installed
	@mkdir -p "$(OUT)"
	$(BUILD) -o "$(OUT)/book.html"
	@echo "The index is at the end of $(OUT)/book.html"
ifneq ($(shell command -v pdflatex),)
	$(BUILD) -o "$(OUT)/book.pdf"
	@echo "The index is on the last pages of $(OUT)/book.pdf, and at the end of $(OUT)/book.html"
else
	@echo "With TeX (pdflatex) installed, this would build a PDF too."
endif

test: $(VENV)/installed-test
	PYTHONHASHSEED=0 "$(BIN)/pytest" --numprocesses auto --maxprocesses 4 $(ARGS)

# spaCy imports PyTorch wherever that is installed, so training has an environment of its own.
test-training:
	$(MAKE) VENV="$(VENV)-train" "$(VENV)-train/installed-train"
	"$(VENV)-train/bin/pytest" training/tests $(ARGS)

lint: $(VENV)/installed-lint
	"$(BIN)/ruff" check
	"$(BIN)/ruff" format --check
	"$(BIN)/mypy"

benchmark: $(VENV)/installed-benchmark
	"$(BIN)/python" -m benchmarks.speed $(ARGS)

$(VENV)/installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
		"bbi needs Python 3.11 or later. Name one: make PYTHON=python3.11")'
	$(PYTHON) -m venv "$(VENV)"
	"$(BIN)/pip" install --quiet --disable-pip-version-check --editable .
	@touch "$@"

$(VENV)/installed-%: $(VENV)/installed
	"$(BIN)/pip" install --quiet --disable-pip-version-check --editable ".[$*]"
	@touch "$@"
