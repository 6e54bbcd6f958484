PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
BUILT := .venv/built
BUILT_FROM := $(shell find frontend/ts frontend/styles workshop_twin/locale -type f ! -name '*.mo') frontend/build.mjs
MESSAGES := $(BIN)/workshop-twin makemessages --locale zh_Hans --no-location --no-obsolete --no-wrap \
	--ignore node_modules --ignore tests --ignore benchmarks
# For the checks: a workshop file whose cameras show people.
WORKSHOP ?= $(wildcard ../shared/data/pets/workshop.json)
# Node.js comes with the environment, so none has to be installed.
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: setup run test lint bench messages requirements check-installs check-compose

setup: $(BUILT)

run: setup
	$(BIN)/workshop-twin serve --demo --open $(ARGS)

# Three at a time on two cores, since many tests wait for real servers.
test: setup
	$(BIN)/pytest --numprocesses 3 --dist loadfile --no-loadscope-reorder $(ARGS)

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/npm run lint
	$(BIN)/npm run check

bench: setup .venv/peers
	$(BIN)/python -m benchmarks $(ARGS)

check-installs:
	PYTHON=$(PYTHON) .ci/installs $(WORKSHOP)

# It needs docker-compose, caddy, redis-server, wget and PostgreSQL, and has a network and an /etc/hosts of its own.
check-compose: setup
	PATH="$$PATH:$$(pg_config --bindir)" unshare --map-root-user --net --mount \
		sh -c 'ip link set lo up && exec $(BIN)/python .ci/compose.py $(WORKSHOP)'

messages: setup
	$(MESSAGES) --domain django --extension py,html,txt
	$(MESSAGES) --domain djangojs --extension ts

requirements:
	$(PYTHON) -m venv --clear .venv-pins
	.venv-pins/bin/pip install --quiet --editable '.[dev]'
	(echo '# Made from pyproject.toml by `make requirements`.'; .venv-pins/bin/pip freeze --exclude-editable | sed 's/+.*//') > requirements.txt
	rm -r .venv-pins

# Installing runs the build hook, which bundles the frontend and compiles the translations.
$(INSTALLED): pyproject.toml requirements.txt package-lock.json
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --constraint requirements.txt --editable '.[dev]'
	touch $@

$(BUILT): $(INSTALLED) $(BUILT_FROM)
	$(BIN)/node frontend/build.mjs
	$(BIN)/pybabel --quiet compile --directory workshop_twin/locale --domain 'django djangojs'
	touch $@

# Ultralytics is AGPL and brings its own OpenCV, so it lies apart, where only the benchmark looks.
.venv/peers: benchmarks/peers.txt | $(INSTALLED)
	$(BIN)/pip install --quiet --disable-pip-version-check --no-deps --upgrade --target $@ --requirement $<
	touch $@
