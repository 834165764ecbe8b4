#include "harness.h"

#include <time.h>
#include <ucontext.h>

#define PAINT 0xa5

static int run_batch(bench_operation run, size_t first, size_t count)
{
    int ok = 1;

    for (size_t i = first; i < first + count; i++)
        ok &= run(i % ROTATION, NULL) == 1;
    return ok;
}

/* The thread's own clock leaves out the time that other processes took from it. */
static int64_t now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

int64_t harness_time(bench_operation run, size_t first, size_t count)
{
    int64_t start = now();

    return run_batch(run, first, count) ? now() - start : -1;
}

static bench_operation probed;

static void probe(void)
{
    run_batch(probed, 0, ROTATION);
}

/* The calls run on a painted stack, which grows downwards. */
size_t harness_stack(bench_operation run)
{
    static _Alignas(64) uint8_t stack[1 << 20];
    ucontext_t caller, callee;
    size_t untouched = 0;

    memset(stack, PAINT, sizeof stack);
    probed = run;
    getcontext(&callee);
    callee.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    callee.uc_link = &caller;
    makecontext(&callee, probe, 0);
    swapcontext(&caller, &callee);
    while (stack[untouched] == PAINT)
        untouched++;
    return sizeof stack - untouched;
}
