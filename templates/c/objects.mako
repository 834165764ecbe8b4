## The part of a Makefile that compiles $(OBJECTS) with $(COMPILE).
# An output gets its name once it is whole, since a build that is killed cannot remove half of one.
DRAFT = $@.tmp
FINISH = @mv $(DRAFT) $@

.SECONDEXPANSION:
$(OBJECTS): %.o: %.c $(wildcard eccgen*.h) $$(wildcard $$(@D)/*.h) .flags
	$(COMPILE) -c -o $(DRAFT) $<
	$(FINISH)

# Another compiler or other flags must not find the old objects up to date.
.flags: export FLAGS = $(COMPILE) $(LDFLAGS)
.flags: always
	@printf '%s\n' "$$FLAGS" | cmp -s - $@ || printf '%s\n' "$$FLAGS" > $@
