/* libFuzzer's entry points, and the input as a source of choices and bytes. */

#include "fuzz.h"

BN_CTX *scratch;

static const uint8_t *next, *end;

static struct {
    void *object;
    void (*release)(void *);
} owned[4096];
static size_t owned_count;

static struct {
    const char *curve, *operation;
    unsigned long verdicts[2];
} cases[256], *current = cases;

static struct {
    const char *name;
    Bytes bytes;
} notes[16];

void note(const char *name, Bytes bytes)
{
    size_t i = 0;

    while (notes[i].name != NULL && notes[i].name != name)
        i++;
    notes[i].name = name;
    notes[i].bytes = bytes;
}

void fail(const char *what)
{
    fprintf(stderr, "FAILED in %s of %s: %s\n", current->operation, current->curve, what);
    for (size_t i = 0; notes[i].name != NULL; i++)
        if (notes[i].bytes.data != NULL)
            fprintf(stderr, "%s = %s\n", notes[i].name,
                    OPENSSL_buf2hexstr(notes[i].bytes.data, (long)notes[i].bytes.len));
    ERR_print_errors_fp(stderr);
    abort();
}

void name_case(const char *curve, const char *operation)
{
    for (current = cases; current->curve != NULL; current++)
        if (current->curve == curve && current->operation == operation)
            return;
    current->curve = curve;
    current->operation = operation;
}

void count_verdict(int is_accepted)
{
    current->verdicts[is_accepted != 0]++;
}

static void print_verdicts(void)
{
    for (current = cases; current->curve != NULL; current++)
        printf("%s %s %lu %lu\n", current->operation, current->curve, current->verdicts[1], current->verdicts[0]);
    fflush(stdout);
}

void *own(void *object, void (*release)(void *))
{
    CHECK(owned_count < COUNT(owned));
    owned[owned_count].object = object;
    owned[owned_count++].release = release;
    return object;
}

static unsigned next_byte(void)
{
    return next < end ? *next++ : 0;
}

unsigned choose(unsigned count)
{
    unsigned low = next_byte();

    return (count > 256 ? low | next_byte() << 8 : low) % count;
}

int rarely(void)
{
    return choose(16) == 7;
}

Bytes zeros(size_t len)
{
    /* The sanitizer would let one byte of an empty block be read. */
    uint8_t *block = own(calloc(len + !len, 1), free);

    return (Bytes){block + !len, len};
}

Bytes copy_of(const void *data, size_t len)
{
    Bytes copy = zeros(len);

    memcpy(copy.data, data, len);
    return copy;
}

Bytes joined(Bytes first, Bytes second)
{
    Bytes both = zeros(first.len + second.len);

    memcpy(both.data, first.data, first.len);
    memcpy(both.data + first.len, second.data, second.len);
    return both;
}

Bytes reversed(Bytes bytes)
{
    Bytes result = zeros(bytes.len);

    for (size_t i = 0; i < bytes.len; i++)
        result.data[i] = bytes.data[bytes.len - 1 - i];
    return result;
}

/* The input's own, or noise from a seed, or runs of 0x00 and 0xff, which provoke carries. */
Bytes any_bytes(size_t len)
{
    Bytes bytes = zeros(len);
    unsigned kind = choose(8);
    uint64_t state = choose(65536);

    for (size_t i = 0; i < len; i++) {
        if (kind != 6 || i % 4 == 0)
            state = state * 6364136223846793005u + 1442695040888963407u;
        bytes.data[i] = (uint8_t)(kind == 7 ? next_byte() : kind == 6 ? 0 - (state >> 63) : state >> 56);
    }
    return bytes;
}

Bytes edited_at_same_length(Bytes bytes)
{
    Bytes result = copy_of(bytes.data, bytes.len);

    for (int i = 0; i < 4 && bytes.len > 0 && rarely(); i++) {
        size_t places[] = {0, bytes.len - 1, choose((unsigned)bytes.len)};
        uint8_t *byte = &result.data[places[choose(3)]];

        *byte = (uint8_t)(choose(2) ? choose(256) : *byte ^ 1u << choose(8));
    }
    return result;
}

Bytes edited(Bytes bytes)
{
    if (rarely()) {
        size_t from = choose(2) ? bytes.len : choose((unsigned)bytes.len + 1);
        size_t to = choose(2) ? from : from + choose((unsigned)(bytes.len - from) + 1);
        Bytes head = joined(copy_of(bytes.data, from), any_bytes(choose(3)));

        bytes = joined(head, copy_of(bytes.data + to, bytes.len - to));
    }
    return edited_at_same_length(bytes);
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc, (void)argv;
    scratch = BN_CTX_new();
    load_curves();
    start();
    atexit(print_verdicts);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t len)
{
    next = data;
    end = data + len;
    run();
    for (; owned_count > 0; owned_count--)
        owned[owned_count - 1].release(owned[owned_count - 1].object);
    memset(notes, 0, sizeof notes);
    ERR_clear_error();
    return 0;
}
