# ${notice}
#
# `make` builds eccgen.so and an openssl.cnf that loads it from here. `make install` copies both to
# $(DESTDIR)$(MODULEDIR). CC, CFLAGS, CPPFLAGS and LDFLAGS are yours; the last two can name another OpenSSL.
# openssl.cnf includes that OpenSSL's default configuration, or the file that SYSTEM_CONF names.
# `make check` runs known answers through the built module.
% if kind == "engine":
# LIBSODIUM=1 serves X25519 and Ed25519 from libsodium. EDDSA=1 serves EdDSA on OpenSSL 3 too, which then can
# neither sign certificates with EdDSA keys nor use Ed25519ctx and the other variants.
% endif

PREFIX ?= /usr/local
MODULEDIR ?= $(PREFIX)/lib/eccgen

CFLAGS ?= -Wall -Wextra
NEEDED = -O2 -I. -fPIC -fno-plt -fvisibility=hidden -pthread -DECCGEN_API=
LIBS = -lcrypto $(LDLIBS)
% if kind == "engine":
ifeq ($(LIBSODIUM),1)
NEEDED += -DECCGEN_LIBSODIUM
LIBS += -lsodium
endif
ifeq ($(EDDSA),1)
NEEDED += -DECCGEN_EDDSA
endif
% endif
COMPILE = $(CC) $(NEEDED) $(CPPFLAGS) $(CFLAGS)

% for source in sources:
SOURCES ${":" if loop.first else "+"}= ${source}
% endfor
OBJECTS = $(SOURCES:.c=.o)

PROGRAMS = tools/write_config check/check
CONFIGURE = tools/write_config "$$MODULE" "$$SYSTEM_CONF"
export SYSTEM_CONF

.PHONY: all check install clean always

all: eccgen.so openssl.cnf

# The module stays in memory once loaded, since threads may hold its state until they end.
eccgen.so: $(OBJECTS) Makefile
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -pthread -Wl,-z,nodelete -o $(DRAFT) $(OBJECTS) $(LIBS)
	$(FINISH)

# check/check loads the module, so it needs a sanitizer's run-time library. write_config does not.
tools/write_config: OMITTED = -fsanitize%
$(PROGRAMS): %: %.c .flags
	$(CC) $(CPPFLAGS) $(filter-out $(OMITTED),$(CFLAGS) $(LDFLAGS)) -o $(DRAFT) $< -lcrypto
	$(FINISH)

check: export MODULE = $(CURDIR)/eccgen.so
check: eccgen.so $(PROGRAMS)
	@tools/write_config "$$MODULE" /dev/null > check/openssl.cnf && : > check/trace
	OPENSSL_CONF=check/openssl.cnf ECCGEN_TRACE=check/trace ECCGEN_FORCE=1 check/check

openssl.cnf: export MODULE = $(CURDIR)/eccgen.so
openssl.cnf: tools/write_config always
	@$(CONFIGURE) > $(DRAFT)
	$(FINISH)

install: export MODULE = $(MODULEDIR)/eccgen.so
install: export FOLDER = $(DESTDIR)$(MODULEDIR)
install: eccgen.so tools/write_config
	@case $$MODULE in [!/]*) echo 'PREFIX and MODULEDIR must start with /' >&2; exit 1; esac
	install -d -- "$$FOLDER"
	install -m 755 -- eccgen.so "$$FOLDER"
	@$(CONFIGURE) > $(DRAFT)
	install -m 644 -- $(DRAFT) "$$FOLDER/openssl.cnf"
	@rm $(DRAFT)

<%include file="/c/objects.mako"/>
BUILT = $(OBJECTS) $(PROGRAMS) eccgen.so openssl.cnf check/openssl.cnf check/trace

clean:
	rm -f $(BUILT) $(BUILT:=.tmp) .flags
