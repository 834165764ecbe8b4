/* Finds what a call leaves of its secrets, on the stack and in the registers, on any CPU that Linux runs on.
 *
 * The call runs on a painted stack of its own. A page fault follows it at once, for which the kernel copies every
 * register to a second stack. Both stacks must then be the same for two different secrets. */

#ifndef RESIDUE_H
#define RESIDUE_H

#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { CALL_STACK_BYTES = 1 << 19, SIGNAL_STACK_BYTES = 1 << 16, STACK_PAINT = 0xcd };

typedef struct {
    _Alignas(64) uint8_t call_stack[CALL_STACK_BYTES], signal_stack[SIGNAL_STACK_BYTES];
} snapshot;

typedef struct {
    size_t stack_depth;    /* Of the deepest byte that depends on the secret, or 0. */
    size_t register_bytes; /* How many depend on it. */
    size_t used_bytes;     /* Of stack, by the call. */
} residue;

static snapshot live_snapshot;
static int (*observed_call)(void), observed_status;
static volatile uint8_t *trap_page;

static void open_trap_page(int signal_number)
{
    signal(signal_number, SIG_DFL); /* A second fault is a real one. */
    mprotect((void *)trap_page, 1, PROT_READ | PROT_WRITE);
}

static void call_and_trap(void)
{
    int status = observed_call();

    *trap_page = 0;
    observed_status = status;
}

/* Fills live_snapshot, and returns the status of `call`. Each call starts from the same registers. */
static int take_snapshot(int (*call)(void))
{
    static ucontext_t start, caller;
    stack_t signal_stack = {.ss_sp = live_snapshot.signal_stack, .ss_size = SIGNAL_STACK_BYTES};
    struct sigaction action = {.sa_handler = open_trap_page, .sa_flags = SA_ONSTACK};

    if (trap_page == NULL) {
        trap_page = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        getcontext(&start);
    }
    if (mprotect((void *)trap_page, 1, PROT_NONE) || sigaltstack(&signal_stack, NULL)
        || sigaction(SIGSEGV, &action, NULL))
        abort();
    memset(&live_snapshot, STACK_PAINT, sizeof live_snapshot);
    observed_call = call;
    start.uc_link = &caller;
    start.uc_stack = (stack_t){.ss_sp = live_snapshot.call_stack, .ss_size = CALL_STACK_BYTES};
    makecontext(&start, call_and_trap, 0);
    swapcontext(&caller, &start);
    return observed_status;
}

static size_t get_used_bytes(void)
{
    size_t unused = 0;

    while (unused < CALL_STACK_BYTES && live_snapshot.call_stack[unused] == STACK_PAINT)
        unused++;
    return CALL_STACK_BYTES - unused;
}

/* `set_secret` takes 0 or 1. A byte counts if it differs between the two, and repeats for each: an interrupt can
 * change the kernel's own part of a snapshot. */
static residue find_residue(void (*set_secret)(int), int (*call)(void))
{
    enum { WARM_UP_RUNS = 2, RUNS = 8 };
    static snapshot snapshots[RUNS];
    residue found = {0};

    for (int run = 0; run < RUNS; run++) {
        set_secret(run % 2);
        take_snapshot(call);
        snapshots[run] = live_snapshot;
    }
    found.used_bytes = get_used_bytes();
    for (size_t offset = CALL_STACK_BYTES - found.used_bytes; offset < sizeof(snapshot); offset++) {
        const uint8_t *byte = (const uint8_t *)&snapshots[WARM_UP_RUNS] + offset;
        int is_residue = byte[0] != byte[sizeof(snapshot)];

        for (int run = 2; is_residue && run < RUNS - WARM_UP_RUNS; run++)
            is_residue = byte[run * sizeof(snapshot)] == byte[run % 2 * sizeof(snapshot)];
        if (is_residue && offset >= CALL_STACK_BYTES)
            found.register_bytes++;
        else if (is_residue && found.stack_depth == 0)
            found.stack_depth = CALL_STACK_BYTES - offset;
    }
    return found;
}

#endif
