<%! from eccgen.backends import CPU_BACKENDS %>\
# ${notice}
#
# `make` builds both libraries. They need libsodium, and a static link names it: libeccgen_nacl.a -lsodium.
# `make check` runs known-answer tests on the back end that this machine picks.
#
# CC, CFLAGS, CPPFLAGS and LDFLAGS are yours. Flags worth knowing:
#   -DECCGEN_PORTABLE       leaves out the CPU-specific back ends
% for backend in CPU_BACKENDS:
#   -D${backend.disabling_macro.ljust(21)} leaves out only the ${backend.name} one
% endfor
#   -DECCGEN_WORD_BITS=32   selects 32-bit limbs on any host

CFLAGS ?= -Wall -Wextra
# A level in CFLAGS overrides -O2. Binding a symbol lazily would save registers, secrets and all, deep in the stack.
NEEDED = -O2 -I. -fPIC -fno-plt -fvisibility=hidden -ffunction-sections -fdata-sections
# The core is not exported, and its seam has names of its own, so that a program can link libeccgen too.
NEEDED += -DECCGEN_API= $(foreach name,hash hmac random declassify,-Deccgen_host_$(name)=eccgen_nacl_host_$(name))
COMPILE = $(CC) $(NEEDED) $(CPPFLAGS) $(CFLAGS)

% for source in sources:
SOURCES ${"=" if loop.first else "+="} ${source}
% endfor
OBJECTS = $(SOURCES:.c=.o)

.PHONY: all check clean always

all: libeccgen_nacl.a libeccgen_nacl.so

libeccgen_nacl.a: $(OBJECTS) Makefile
	@rm -f $(DRAFT)
	$(AR) rcs $(DRAFT) $(OBJECTS)
	$(FINISH)

libeccgen_nacl.so: $(OBJECTS) Makefile
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,--gc-sections -o $(DRAFT) $(OBJECTS) -lsodium $(LDLIBS)
	$(FINISH)

check: check/kat
	check/kat

check/kat: check/kat.c libeccgen_nacl.a
	$(COMPILE) $(LDFLAGS) -o $(DRAFT) check/kat.c libeccgen_nacl.a -lsodium $(LDLIBS)
	$(FINISH)

<%include file="/c/objects.mako"/>
BUILT = $(OBJECTS) libeccgen_nacl.a libeccgen_nacl.so check/kat

clean:
	rm -f $(BUILT) $(BUILT:=.tmp) .flags
