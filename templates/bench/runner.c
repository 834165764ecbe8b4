/* Loads every side of one curve into this process, and checks and times them for eccgen/bench/runner.py. It links
 * no cryptographic library itself, so each adapter gets those that it was linked against. A request is the index of
 * a handler, followed by the fields that the handler reads. */

#include <dlfcn.h>

#include "harness.h"
#include "protocol.h"

#define MAX_SIDES 32

static bench_curve curve;
static bench_input inputs[SLOTS];
static const bench_side *sides[MAX_SIDES];
static size_t side_count;

static void read_value(bytes *value)
{
    byte_string field = read_bytes();

    if (field.len > ROOM)
        exit_with_error("a value of the request is longer than ROOM");
    value->len = 0;
    append(value, field.data, field.len);
    free(field.data);
}

/* The batches follow the single operations. */
static bench_operation get_operation(const bench_side *side, size_t index)
{
    return index < OPERATIONS ? side->run[index] : side->batch[index - OPERATIONS];
}

static bench_operation read_operation(void)
{
    const bench_side *side = sides[read_number()];

    return get_operation(side, read_number());
}

static void set_curve(void)
{
    bytes *values[] = {&curve.p, &curve.a, &curve.b, &curve.generator, &curve.order, &curve.cofactor};

    curve.name = read_text();
    curve.oid = read_text();
    curve.scheme = read_number();
    for (size_t i = 0; i < sizeof values / sizeof *values; i++)
        read_value(values[i]);
}

static void set_input(void)
{
    bench_input *input = &inputs[read_number()];
    bytes *values[] = {&input->priv, &input->pub, &input->peer, &input->ukm, &input->message, &input->signature,
                       &input->nonce, &input->batch_signature};

    for (size_t i = 0; i < sizeof values / sizeof *values; i++)
        read_value(values[i]);
}

/* Replies with the index of the new side, and with a flag for each operation and each batch. */
static void open_side(void)
{
    static const bench_side empty_side;
    void *adapter = dlopen(read_text(), RTLD_NOW | RTLD_LOCAL);
    const bench_side *(*entry_point)(bench_curve *) = adapter ? dlsym(adapter, "side_open") : NULL;
    const bench_side *side;

    if (!entry_point)
        exit_with_error(dlerror());
    if (side_count == MAX_SIDES)
        exit_with_error("there are more than MAX_SIDES sides");
    side = entry_point(&curve);
    sides[side_count] = side ? side : &empty_side;
    write_number(side_count);
    for (size_t i = 0; i < 2 * OPERATIONS; i++)
        write_number(get_operation(sides[side_count], i) != NULL);
    side_count++;
}

static void load_inputs(void)
{
    const bench_side *side = sides[read_number()];
    size_t slot = 0;

    while (slot < SLOTS && side->load(slot, &inputs[slot]))
        slot++;
    write_number(slot == SLOTS);
}

static void run_operation(void)
{
    bench_operation operation = read_operation();
    bytes output = {0};

    write_number(operation(read_number(), &output) == 1);
    write_bytes(output.data, output.len);
}

static void hash_vko_secret(void)
{
    bytes secret = {0};
    uint8_t digest[VKO_HASH_BYTES];

    read_value(&secret);
    if (!curve.vko_hash)
        write_bytes(secret.data, secret.len);
    else if (curve.vko_hash(digest, secret.data, secret.len))
        write_bytes(digest, sizeof digest);
    else
        exit_with_error("vko_hash failed");
}

/* All rounds are in one request, so the thread does not sleep between one side's batch and the next one's. */
static void time_rounds(void)
{
    size_t round_count = read_number(), timed_count = read_number(), call_counts[MAX_SIDES];
    bench_operation operations[MAX_SIDES];

    for (size_t i = 0; i < timed_count; i++) {
        operations[i] = read_operation();
        call_counts[i] = read_number();
    }
    for (size_t round = 0; round < round_count; round++)
        for (size_t i = 0; i < timed_count; i++)
            write_number(harness_time(operations[i], round * call_counts[i], call_counts[i]));
}

static void measure_stack(void)
{
    write_number(harness_stack(read_operation()));
}

int main(void)
{
    /* In the order of `Request`. */
    static void (*const handlers[])(void) = {set_curve, set_input, open_side, load_inputs, run_operation,
                                             hash_vko_secret, time_rounds, measure_stack};

    open_reply_stream();
    for (;;)
        handlers[read_number()]();
}
