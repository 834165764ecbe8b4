<%! from eccgen.backends import CPU_BACKENDS %>\
# ${notice}
#
# `make` builds both libraries, and `make check` runs known-answer tests, single and in batches,
# on the back end that this machine picks.
% if has_queue:
# `make queue` adds libeccgen_queue, the request queue, which needs POSIX threads. `make install` includes it.
% endif
# `make install` takes DESTDIR and the variables below. Give it the flags that you gave to `make`, or it rebuilds.
#
# CC, CFLAGS, CPPFLAGS and LDFLAGS are yours. Flags worth knowing:
#   -DECCGEN_PORTABLE       leaves out the CPU-specific back ends
% for backend in CPU_BACKENDS:
#   -D${backend.disabling_macro.ljust(21)} leaves out only the ${backend.name} one
% endfor
#   -DECCGEN_WORD_BITS=32   selects 32-bit limbs on any host

PREFIX ?= /usr/local
LIBDIR = $(PREFIX)/lib
INCLUDEDIR = $(PREFIX)/include
# What the installed files are called. Libraries that are installed side by side each need their own.
NAME = eccgen

CFLAGS ?= -Wall -Wextra
# A level in CFLAGS overrides -O2. Binding a symbol lazily would save registers, secrets and all, deep in the stack.
NEEDED = -O2 -I. -fPIC -fno-plt -fvisibility=hidden
COMPILE = $(CC) $(NEEDED) $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) $(CFLAGS) $(LDFLAGS)
LIBS = -lcrypto $(LDLIBS)

SOURCES = eccgen_libcrypto.c
% for source in sources:
SOURCES += ${source}
% endfor
OBJECTS = $(SOURCES:.c=.o)

.PHONY: all ${"queue " * has_queue}check install clean always

all: libeccgen.a libeccgen.so

libeccgen.a: $(OBJECTS) Makefile
	@rm -f $(DRAFT)
	$(AR) rcs $(DRAFT) $(OBJECTS)
	$(FINISH)

libeccgen.so: $(OBJECTS) Makefile
	$(LINK) -shared -o $(DRAFT) $(OBJECTS) $(LIBS)
	$(FINISH)

% if has_queue:
queue: all libeccgen_queue.a libeccgen_queue.so

libeccgen_queue.a: eccgen_queue.o Makefile
	@rm -f $(DRAFT)
	$(AR) rcs $(DRAFT) $<
	$(FINISH)

libeccgen_queue.so: eccgen_queue.o Makefile
	$(LINK) -pthread -shared -o $(DRAFT) $<
	$(FINISH)

eccgen_queue.o: eccgen_queue.c eccgen_queue.h eccgen.h .flags
	$(COMPILE) -pthread -c -o $(DRAFT) $<
	$(FINISH)

% endif
check: check/kat
	check/kat < check/vectors.txt

check/kat: check/kat.c libeccgen.a
	$(COMPILE) $(LDFLAGS) -o $(DRAFT) check/kat.c libeccgen.a $(LIBS)
	$(FINISH)

# The shell gets these through its environment, where they stay text.
install: export name = $(NAME)
install: export libdir = $(LIBDIR)
install: export includedir = $(INCLUDEDIR)
install: export to_lib = $(DESTDIR)$(LIBDIR)
install: export to_include = $(DESTDIR)$(INCLUDEDIR)
PC_VARIABLES = printf '%s\n' "name=$$name" "libdir=$$libdir" "includedir=$$includedir" | sed 's/\#/\\&/g'

install: ${"queue" if has_queue else "all"}
	@case $$name in ''|-*|*[!A-Za-z0-9_.+-]*) echo 'NAME takes letters, digits and _.+-' >&2; exit 1; esac
	@for folder in "$$libdir" "$$includedir"; do case $$folder in ''|[!/]*|*[[:cntrl:]\"\\\$$]*) ${"\\"}
	    echo 'pkg-config needs PREFIX, LIBDIR and INCLUDEDIR to start with /, and to have no ", \ or $$' >&2; ${"\\"}
	    exit 1; esac; done
	install -d -- "$$to_include" "$$to_lib/pkgconfig"
	install -m 644 -- eccgen.h "$$to_include/$$name.h"
	install -m 644 -- libeccgen.a "$$to_lib/lib$$name.a"
	install -m 755 -- libeccgen.so "$$to_lib/lib$$name.so"
	$(PC_VARIABLES) | cat - eccgen.pc.in > $(DRAFT)
	install -m 644 -- $(DRAFT) "$$to_lib/pkgconfig/$$name.pc"
% if has_queue:
	sed "s/\"eccgen\.h\"/\"$$name.h\"/" eccgen_queue.h > $(DRAFT)
	install -m 644 -- $(DRAFT) "$$to_include/$$name"_queue.h
	install -m 644 -- libeccgen_queue.a "$$to_lib/lib$$name"_queue.a
	install -m 755 -- libeccgen_queue.so "$$to_lib/lib$$name"_queue.so
	$(PC_VARIABLES) | cat - eccgen_queue.pc.in > $(DRAFT)
	install -m 644 -- $(DRAFT) "$$to_lib/pkgconfig/$$name"_queue.pc
% endif
	@rm $(DRAFT)

<%include file="/c/objects.mako"/>
BUILT = $(OBJECTS) libeccgen.a libeccgen.so check/kat
% if has_queue:
BUILT += eccgen_queue.o libeccgen_queue.a libeccgen_queue.so
% endif

clean:
	rm -f $(BUILT) $(BUILT:=.tmp) .flags
