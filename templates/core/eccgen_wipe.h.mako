<%! from eccgen.plan.stack_use import GAP_BYTES, MAX_WIPE_FRAME_BYTES %>\
/* ${notice} */

/* Wiping of memory and of the stack. A function that handles a secret has three levels:
 *
 *     the exported function   calls the next, and then wipes the stack below itself;
 *     a function with a gap   calls the next, and then eccgen_wipe_registers();
 *     the work                is never inlined, so all of its frames lie below the gap.
 *
 * A frame starts with padding that its function cannot write, so a wipe misses a few bytes at the top. Those bytes
 * lie in the gap. The registers are wiped first, since a signal or a lazy binding would copy them to the stack. */

#ifndef ECCGEN_WIPE_H
#define ECCGEN_WIPE_H

#include <string.h>

#include "eccgen_registers.h"

/* A memset that the compiler cannot prove to be dead. */
ECCGEN_NOINLINE void eccgen_wipe(void *data, size_t len)
{
    void *(*volatile set)(void *, int, size_t) = memset;

    set(data, 0, len);
}

typedef struct {
    uint8_t bytes[${GAP_BYTES}];
} eccgen_stack_gap;

/* Ends the function that has the gap. Writing to the gap keeps it in that function's frame. */
ECCGEN_NOINLINE int eccgen_close_gap(int status, eccgen_stack_gap *gap)
{
    eccgen_wipe(gap, sizeof *gap);
    eccgen_wipe_registers();
    return status;
}

% if profile.small_frames:
/* Wipes `depth` bytes or a few more, in one frame under another. */
ECCGEN_NOINLINE void eccgen_wipe_frames(size_t depth)
{
    uint8_t area[${MAX_WIPE_FRAME_BYTES}];

    if (depth > sizeof area)
        eccgen_wipe_frames(depth - sizeof area);
    eccgen_wipe(area, sizeof area);
}

ECCGEN_NOINLINE void eccgen_wipe_offset_frames(size_t depth)
{
    uint8_t area[${MAX_WIPE_FRAME_BYTES // 2}];

    eccgen_wipe_frames(depth - sizeof area);
    eccgen_wipe(area, sizeof area);
}

/* Defines a function that wipes `depth` bytes below its caller. The second pass lies half a frame off, and so
 * covers the padding between the frames of the first. */
#define ECCGEN_DEFINE_STACK_WIPE(name, depth) ${"\\"}
    ECCGEN_NOINLINE void name(void) { eccgen_wipe_frames(depth); eccgen_wipe_offset_frames(depth); }
% else:
/* Defines a function that wipes `depth` bytes below its caller. */
#define ECCGEN_DEFINE_STACK_WIPE(name, depth) ${"\\"}
    ECCGEN_NOINLINE void name(void) { uint8_t area[depth]; eccgen_wipe(area, sizeof area); }
% endif

#endif
