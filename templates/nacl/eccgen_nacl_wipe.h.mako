/* ${notice} */

/* The wipe of a NaCl function: its own frames and libsodium's. The core wipes those below its functions. */

#include "eccgen_wipe.h"

ECCGEN_DEFINE_STACK_WIPE(wipe_stack, 2560)

static int wipe_after_call(int result)
{
    wipe_stack();
    return result;
}
