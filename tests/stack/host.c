/* A host that a test can steer, and a way to call a function on a stack of the test's own. */

#include <string.h>
#include <ucontext.h>

#define eccgen_host_hash real_hash
#define eccgen_host_hmac real_hmac
#define eccgen_host_random real_random
#include "eccgen_libcrypto.c"
#undef eccgen_host_hash
#undef eccgen_host_hmac
#undef eccgen_host_random

/* Every random byte has this value. */
int random_byte = 1;

/* Calls that can fail are counted, and the one with this number fails, after it has written its output. */
int calls, failing_call;

static int succeeds(void)
{
    return ++calls != failing_call;
}

int eccgen_host_hash(int hash, uint8_t *out, size_t out_len, const eccgen_bytes *parts, size_t count)
{
    return real_hash(hash, out, out_len, parts, count) && succeeds();
}

int eccgen_host_hmac(int hash, uint8_t *out, const uint8_t *key, size_t key_len, const uint8_t *in, size_t len)
{
    return real_hmac(hash, out, key, key_len, in, len) && succeeds();
}

int eccgen_host_random(uint8_t *out, size_t len)
{
    memset(out, random_byte, len);
    return succeeds();
}

/* On 64-bit ABIs each argument of the API takes one slot, and slots to spare are harmless. */
typedef int (*function)(size_t, size_t, size_t, size_t, size_t, size_t, size_t, size_t);

static struct {
    function callee;
    size_t arguments[8];
    int status;
} job;

static void do_job(void)
{
    const size_t *a = job.arguments;

    job.status = job.callee(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7]);
}

/* Every call starts from the same registers, since the callee saves some of them on its stack. */
int call_on_stack(void *stack, size_t size, function callee, const size_t arguments[8])
{
    static ucontext_t start, caller;

    if (start.uc_link == NULL)
        getcontext(&start);
    start.uc_link = &caller;
    start.uc_stack.ss_sp = stack;
    start.uc_stack.ss_size = size;
    makecontext(&start, do_job, 0);
    job.callee = callee;
    memcpy(job.arguments, arguments, sizeof job.arguments);
    swapcontext(&caller, &start);
    return job.status;
}
