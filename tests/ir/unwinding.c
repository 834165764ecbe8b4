/* Stops in the midst of a function that is all assembly, and succeeds if the unwinder gets back to main. */

#include <execinfo.h>
#include <signal.h>
#include <unistd.h>

#ifdef UNDESCRIBED
#undef __GCC_HAVE_DWARF2_CFI_ASM
#endif

#define NUM_BITS 264

#include "eccgen_word.h"
#include "eccgen_number.h"
#include "eccgen_adx.h"
#include "arithmetic_adx.h"

static void *volatile caller_of_main;
static xpt *volatile nowhere;

static void unwind(int signal_number)
{
    enum { HANDLER, TRAMPOLINE, ASSEMBLED, MAIN, CALLER, DEPTH };
    void *frames[DEPTH];

    _exit(backtrace(frames, DEPTH) == DEPTH && frames[CALLER] == caller_of_main ? 0 : signal_number);
}

int main(void)
{
    caller_of_main = __builtin_return_address(0);
    signal(SIGSEGV, unwind);
    xpt_double(nowhere, nowhere);
    return 1;
}
