PYTHON ?= python3
BIN := .venv/bin
WEB := scaling_site/web

# Real tables of runs, where they lie beside the clone.
SCALING_DATA_DIR ?= $(abspath $(wildcard ../shared/data))
ifneq ($(SCALING_DATA_DIR),)
export SCALING_DATA_DIR
endif
export NO_MKDOCS_2_WARNING := 1

.PHONY: serve site test lint bench setup browser

serve: setup
	$(BIN)/mkdocs serve --livereload

site: setup
	$(BIN)/scaling build --out site

test: lint browser
	$(BIN)/pytest --numprocesses 2 --dist loadfile

lint: setup $(WEB)/node_modules/.installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	cd $(WEB) && npx biome ci --error-on-warnings && npx tsc

bench: setup browser
	$(BIN)/python -m benchmarks

setup: .venv/.installed

.venv/.installed: pyproject.toml constraints.txt
	$(PYTHON) -c 'import sys; sys.exit("Python 3.11 or later is needed" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

$(WEB)/node_modules/.installed: $(WEB)/package-lock.json
	cd $(WEB) && npm ci --ignore-scripts --no-audit
	touch $@

browser: setup
	@for name in chromium-headless-shell chromium chromium-browser google-chrome; do \
		command -v $$name && exit; \
	done; \
	if [ "$$(id -u)" = 0 ] && command -v apt-get; then \
		export DEBIAN_FRONTEND=noninteractive; apt-get update -qq; \
		install="apt-get install -qq --no-install-recommends fonts-noto-cjk fonts-liberation"; \
		$$install chromium-headless-shell || $$install chromium; \
	else $(BIN)/playwright install chromium; fi

include pyodide-wheel.mk
