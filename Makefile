# Each target sets up its Python environment. `./bootstrap TARGET` also installs its Debian packages.

CURVE ?= secp384r1
READERS ?= op3 cavp curves vectors
SECONDS ?= 600

VENV := .venv
BIN := $(VENV)/bin
INSTALLED := $(VENV)/installed
INSTALLED_WITHOUT_TOOLS := $(VENV)/installed-without-tools

# SageMath and atheris have no build for the newest Python, so development uses the one before it.
DEVELOPMENT_PYTHON := $(shell cat .python-version)
NEWEST_PYTHON := 3.15
CREATE_VENV = scripts/create-venv $(@D) == $(DEVELOPMENT_PYTHON)

.PHONY: generate check-generated test-patches patch-speed
.PHONY: library test test-wheel test-platforms test-sage fuzz-readers fuzz-c lint lint-c peers

library: $(INSTALLED_WITHOUT_TOOLS)
	$(BIN)/eccgen generate $(CURVE) -o out
	$(MAKE) -C out all check

test: $(INSTALLED)
	$(BIN)/pytest -n auto

# The built wheel, on the newest Python. The pytest script leaves the checkout's package off sys.path.
test-wheel: $(INSTALLED)
	rm -rf build/wheel
	scripts/create-venv build/wheel == $(NEWEST_PYTHON)
	$(BIN)/python -m build --outdir build/wheel/dist
	build/wheel/bin/pip install --quiet "$$(echo build/wheel/dist/*.whl)[test]"
	build/wheel/bin/pytest -n auto tests/cli tests/curves tests/bench/test_harness.py tests/bench/test_scoreboard.py \
		'tests/docs/test_examples.py::test_page[first-steps.md]'

# Patches, builds and tests OpenSSL, NSS and gost-engine. `make test` builds only the last.
test-patches: $(INSTALLED)
	ECCGEN_ALL_HOSTS=1 JOBS=$$(nproc) $(BIN)/pytest tests/patches

# Each host before and after its patch. HOSTS may name some of gost-engine, nss and openssl.
patch-speed: $(INSTALLED)
	PYTHONPATH=tests JOBS=$$(nproc) $(BIN)/python -m patches.speed $(HOSTS)

generate check-generated: $(INSTALLED)
	$(MAKE) -C generated ECCGEN=../$(BIN)/eccgen $(if $(filter generate,$@),write,check)

# SageMath takes 1.8 GB, so it gets an environment of its own.
test-sage: build/sage/installed
	build/sage/bin/pytest -n auto tests/kat/test_sage.py

# So does Zig, at 400 MB.
test-platforms: build/platforms/installed
	build/platforms/bin/pytest -n auto tests/platforms/test_cross.py

# Runs atheris on each of READERS for SECONDS. The corpus and any failing input stay in build/fuzz.
fuzz-readers: $(INSTALLED)
	$(BIN)/pip install --quiet --editable '.[fuzz]'
	for reader in $(READERS); do \
		PYTHONPATH=tests $(BIN)/python -m fuzz.run $$reader build/fuzz/$$reader -max_total_time=$(SECONDS) || exit; \
	done

# Runs libFuzzer on the generated C, for SECONDS on each of TARGETS: decoders, verifiers, batches and provider.
fuzz-c: $(INSTALLED)
	PYTHONPATH=tests $(BIN)/python -m fuzz_c.targets $(SECONDS) $(TARGETS)

# For `eccgen bench --peers`. One peer that fails to install does not stop the others.
peers: $(INSTALLED)
	mkdir -p build/peers
	$(MAKE) --keep-going -C build/peers -f ../../templates/bench/install/Makefile PYTHON=../../$(BIN)/python

lint: $(INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo
	scripts/check-backend-names $(BIN)/python

# clang-tidy on each source file that the sample's libraries and modules link. The patches need their hosts' headers.
SAMPLE ?= generated
TIDY_SOURCES := $(wildcard $(foreach target,c nacl provider engine,$(addprefix $(SAMPLE)/$(target)/,*.c curves/*/*.c)))

lint-c:
	$(if $(TIDY_SOURCES),,$(error $(SAMPLE) has no C source))
	@$(MAKE) --no-print-directory --keep-going --jobs=$$(nproc) --output-sync $(TIDY_SOURCES:=.tidy)

# The analyzer does not infer that a list with a nonzero count has a first element,
%/eccgen_queue.c.tidy: TIDY_EXCEPTION = -clang-analyzer-core.NullDereference
# nor that KeyType.curves ends in NULL, nor that nid_count is at most CURVE_COUNT.
%/provider.c.tidy %/provider_key.c.tidy %/engine_ecx.c.tidy: TIDY_EXCEPTION = -clang-analyzer-security.ArrayBound
# OpenSSL looks up OPENSSL_init and OPENSSL_finish with dlsym, so they are in no header.
%/provider_check.c.tidy: TIDY_EXCEPTION = -misc-use-internal-linkage

# Without optimization the vector code would be left out.
%.c.tidy: %.c
	@clang-tidy-22 --quiet --config-file=.clang-tidy --checks=$(TIDY_EXCEPTION) $< -- -O2

$(INSTALLED_WITHOUT_TOOLS): pyproject.toml
	scripts/create-venv $(VENV) '>=' $(DEVELOPMENT_PYTHON)
	$(BIN)/pip install --quiet --editable .
	touch $@

$(INSTALLED): pyproject.toml .python-version
	$(CREATE_VENV)
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

# The versions of memory_allocator that SageMath accepts have no wheel for Python 3.14.
build/%/installed: pyproject.toml .python-version
	$(CREATE_VENV)
	$(@D)/bin/pip install --quiet --only-binary :all: --no-binary memory_allocator --editable '.[$*,test]'
	touch $@
