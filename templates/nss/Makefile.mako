#
# `make check DIST=DIR` runs known-answer tests on the freebl in DIR/lib. DIR is NSS's dist/Release or the like.

<%text>FREEBL_LIBRARY = $(firstword $(wildcard $(DIST)/lib/libfreeblpriv3.so $(DIST)/lib/libfreebl3.so))
PROGRAM = $(DIST)/eccgen_kat

CFLAGS ?= -Wall
# NSPR is in DIST, unless NSS was built with the system's.
INCLUDES = -I../../.. -I$(DIST)/../public/nss -I$(DIST)/../private/nss -I$(DIST)/include -I$(DIST)/include/nspr
INCLUDES += $(shell pkg-config --cflags nspr 2>/dev/null)
# freebl looks for these libraries among those that are already loaded.
LIBS = -L$(DIST)/lib -Wl,-rpath-link,$(DIST)/lib,--no-as-needed -lnssutil3 -lplc4 -lplds4 -lnspr4 -ldl

.PHONY: check

check:
	$(if $(FREEBL_LIBRARY),,$(error DIST=$(DIST) has no lib/libfreeblpriv3.so or lib/libfreebl3.so))
	$(CC) -DUSE_UTIL_DIRECTLY $(INCLUDES) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) -o $(PROGRAM) kat.c $(LIBS)
	LD_LIBRARY_PATH=$(DIST)/lib $(PROGRAM) $(FREEBL_LIBRARY)
</%text>
