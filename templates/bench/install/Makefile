# Installs the peers of `eccgen bench --peers`, each in a folder of its own under the current one, for
# x86-64 Debian. A folder's VERSION is written last, and marks the peer as installed.

HERE := $(dir $(lastword $(MAKEFILE_LIST)))
PYTHON ?= python3
CLANG ?= clang-22
PEERS = aws-lc libsecp256k1 libsodium nettle gost-engine ecckiila-gcc ecckiila-clang ippcp dalek

.PHONY: all $(PEERS)
.DELETE_ON_ERROR:
all: $(PEERS)
$(PEERS): %: %/VERSION

START = rm -rf $(@D) && mkdir $(@D)
MARK = > $@.tmp && mv $@.tmp $@

libsecp256k1/VERSION: RELEASE = 0.7.1
libsodium/VERSION: RELEASE = 1.0.22
libsecp256k1/VERSION libsodium/VERSION:
	rm -rf $(@D)
	micromamba create --quiet --yes --prefix "$$PWD/$(@D)" --channel conda-forge $(@D)=$(RELEASE)
	echo $(RELEASE) $(MARK)

nettle/VERSION: PACKAGES = nettle-dev libnettle8 libhogweed6 libgmp-dev libgmp10
gost-engine/VERSION: PACKAGES = libengine-gost-openssl
nettle/VERSION gost-engine/VERSION:
	$(START)
	cd $(@D) && apt-get download $(PACKAGES) && for deb in *.deb; do dpkg-deb --extract $$deb .; done
	cd $(@D) && mkdir include lib && cp -a usr/lib/*-linux-gnu/* lib
	cd $(@D) && if [ -d usr/include ]; then cp -a usr/include/* usr/include/*-linux-gnu/* include; fi
	dpkg-deb --field $(@D)/$(firstword $(PACKAGES))_*.deb Version $(MARK)

# gost-engine's curve files are ECCKiila's output. Neither compiler is the faster on all of them.
# Its libprov declares a minimum CMake version below 3.5, which CMake 4 refuses.
ecckiila-gcc/VERSION: COMPILER = gcc
ecckiila-clang/VERSION: COMPILER = $(CLANG)
ecckiila-gcc/VERSION ecckiila-clang/VERSION: gost-source
	$(START)
	cmake -S $< -B $(@D)/build -DCMAKE_BUILD_TYPE=None -DCMAKE_C_COMPILER=$(COMPILER) \
	    -DCMAKE_C_FLAGS='-O3 -march=native -DNDEBUG -w' -DOPENSSL_ENGINES_DIR=unused -DCMAKE_POLICY_VERSION_MINIMUM=3.5
	$(MAKE) -C $(@D)/build gost_engine
	mkdir -p $(@D)/lib/engines-3 && cp $(@D)/build/bin/gost.so $(@D)/lib/engines-3
	echo "$$(dpkg-parsechangelog -l $</debian/changelog -S Version) ($(notdir $(COMPILER)) $$($(COMPILER) -dumpfullversion -dumpversion))" $(MARK)

define COPY_GOST_SOURCE
import shutil
from debian_source import debian_source
with debian_source("libengine-gost-openssl") as tree:
    shutil.copytree(tree, "gost-source.tmp")
endef
export COPY_GOST_SOURCE

gost-source:
	rm -rf $@.tmp
	PYTHONPATH=$(HERE)../../../tests $(PYTHON) -c "$$COPY_GOST_SOURCE"
	mv $@.tmp $@

# pip would drop the libraries if it installed these wheels.
ippcp/VERSION: RELEASE = 2026.2.0
ippcp/VERSION:
	$(START)
	$(PYTHON) -m pip download --no-deps --dest $(@D) ipp-crypto-static==$(RELEASE) ipp-crypto-include==$(RELEASE)
	for wheel in $(@D)/*.whl; do $(PYTHON) -m zipfile --extract $$wheel $(@D); done
	mv $(@D)/*.data/data/* $(@D)
	echo $(RELEASE) $(MARK)

# The layout of cargo's build directory is not stable, so the build script's out_dir is read from cargo's messages.
aws-lc/VERSION: $(wildcard $(HERE)aws-lc/*)
	$(START) && cp $^ $(@D) && mkdir $(@D)/lib
	cd $(@D) && cargo build --release --target-dir target --message-format json-render-diagnostics > messages.json
	cd $(@D) && out=$$(sed -n '/"build-script-executed".*aws-lc-sys/s/.*"out_dir":"\([^"]*\)".*/\1/p' messages.json) && \
	    cp -r "$${out:?}/include" . && cp "$$out"/libaws_lc_*_crypto.a lib/libawslc.a
	sed -n 's/^#define AWSLC_VERSION_NUMBER_STRING "\(.*\)"/\1/p' $(@D)/include/openssl/base.h $(MARK)

# It picks its vector back end when it is compiled.
dalek/VERSION: $(wildcard $(HERE)dalek/*)
	$(START) && cp $^ $(@D) && mkdir $(@D)/lib
	cd $(@D) && RUSTFLAGS='-C target-cpu=native' cargo build --release --target-dir target
	cp $(@D)/target/release/libdalek.a $(@D)/lib
	sed -n 's/^curve25519-dalek = "=\(.*\)"/\1/p' $(@D)/Cargo.toml $(MARK)
