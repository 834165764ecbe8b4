<%! from eccgen.backends import CPU_BACKENDS %>\
<%def name="array(data)">{${", ".join(map(str, data))}}</%def>\
/* Makes each call that handles a secret, for a constant-time check. It is linked with the object file of the
 * library, and is its host.
 *
 *     harness memcheck                     under valgrind, with poisoned secrets
 *     harness residue                      with two secrets, to compare what stays behind
 *     harness trace SHADOW PROBES RECORDS  in an instrumented copy of this program, with each secret in turn */

#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <valgrind/memcheck.h>

#include "eccgen_host.h"
#include "residue.h"

#define COUNT(array) (sizeof (array) / sizeof *(array))

typedef struct {
    uint8_t key[${curve.scalar_bytes}], nonce[${curve.scalar_bytes}], noise[${len(secrets[0].noise)}];
} secret_inputs;

static const secret_inputs secrets[] = {
% for secret in secrets:
    {${array(secret.key)}, ${array(secret.nonce)}, ${array(secret.noise)}},
% endfor
};
static const uint8_t peer[] = ${array(peer)};
static const uint8_t message[] = ${array(message)};

static secret_inputs secret;
static uint8_t out[2 * ECCGEN_BATCH_LANES][2 * sizeof peer];
static uint32_t declassified; /* A hash of all that the library has made public. */
% for name in structures:
static ${api}_${name} ${name};
% endfor

static void require(int holds, const char *otherwise)
{
    if (!holds) {
        fprintf(stderr, "%s\n", otherwise);
        exit(1);
    }
}

/* ---- The host. Whatever it gives is secret. ---- */

/* It leaves a copy nearly as deep in the stack as a host may. */
int eccgen_host_random(uint8_t *bytes, size_t len)
{
    uint8_t copy[${host_bytes} - 256];

    require(len <= sizeof secret.noise, "the library asked its host for too many bytes");
    memcpy(bytes, memcpy(copy, secret.noise, len), len);
    return 1;
}

/* A real hash takes a time that depends on where its input is and how long it is. So does this. */
static void read_all(const volatile uint8_t *in, size_t len)
{
    while (len > 0)
        (void)in[--len];
}

int eccgen_host_hash(int hash, uint8_t *digest, size_t len, const eccgen_bytes *parts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        read_all(parts[i].data, parts[i].len);
    return eccgen_host_random(digest, len);
}

int eccgen_host_hmac(int hash, uint8_t *mac, const uint8_t *key, size_t key_len, const uint8_t *in, size_t len)
{
    require(hash == ECCGEN_SHA256, "the library asked for an HMAC with another hash than it was given");
    read_all(key, key_len);
    read_all(in, len);
    return eccgen_host_random(mac, 32);
}

void eccgen_host_declassify(const void *data, size_t len)
{
    VALGRIND_MAKE_MEM_DEFINED(data, len);
    for (size_t i = 0; i < len; i++)
        declassified = (declassified ^ ((const uint8_t *)data)[i]) * 0x01000193 + 1;
}

/* ---- The calls ---- */

static eccgen_item *in_every_lane(eccgen_item item)
{
    static eccgen_item items[ECCGEN_BATCH_LANES];

    for (size_t i = 0; i < COUNT(items); i++) {
        items[i] = item;
        items[i].out = out[2 * i];
        items[i].out_priv = out[2 * i + 1];
    }
    return items;
}

/* Leaks that a working check must report: through a branch, on the stack and in a register. */
static int call_${canary}(void)
{
    volatile double number;

    read_all(message, secret.key[0] & 1);
    eccgen_host_random(out[0], 4);
    number = secret.noise[0];
    return ECCGEN_OK;
}

% for name, steps in calls.items():
static int call_${name}(void)
{
% for function, arguments in steps[:-1]:
    require(${api}_${function}(${arguments}) == ECCGEN_OK, "${function} failed");
% endfor
    return ${api}_${steps[-1][0]}(${steps[-1][1]});
}

% endfor
static int (*const volatile calls[])(void) = {${", ".join(f"call_{name}" for name in (canary, *calls))}};
static const char *const names[] = {${", ".join(f'"{name}"' for name in (canary, *calls))}};

/* The batches come last. Without lanes they only repeat the single calls. */
static size_t call_count(void)
{
    return COUNT(calls) - (${" || ".join(f'strcmp({api}_backend(), "{b.name}") == 0' for b in CPU_BACKENDS if b.has_batches)} ? 0 : ${batch_count});
}

static void prepare(size_t which)
{
    secret = secrets[which];
    memset(out, 0, sizeof out);
    declassified = 0;
}

/* ---- Under valgrind ---- */

static int output_is_poisoned(void)
{
    static const uint8_t none[sizeof out];
    uint8_t poison[sizeof out];

    return VALGRIND_GET_VBITS(out, poison, sizeof out) == 1 && memcmp(poison, none, sizeof out) != 0;
}

/* Poison stands for every value, so one success is enough. The secrets that are refused come first. */
static void memcheck(void)
{
    for (size_t call = 0; call < call_count(); call++) {
        int status = !ECCGEN_OK;

        for (size_t which = 0; which < COUNT(secrets) && status != ECCGEN_OK; which++) {
            prepare(which);
            VALGRIND_MAKE_MEM_UNDEFINED(&secret, sizeof secret);
            status = calls[call]();
        }
        if (status == ECCGEN_OK && output_is_poisoned())
            printf("poisoned %s\n", names[call]);
    }
}

/* ---- Residue ---- */

/* The last two secrets are random. */
static void set_random_secret(int index)
{
    prepare(COUNT(secrets) - 1 - index);
}

/* The keys of secrets 1 and 2 are out of range. */
static void set_refused_secret(int index)
{
    set_random_secret(index);
    memcpy(secret.key, secrets[1 + index].key, sizeof secret.key);
}

static void report_residue(void)
{
    for (size_t call = 0; call < call_count(); call++) {
        residue found[] = {find_residue(set_refused_secret, calls[call]), find_residue(set_random_secret, calls[call])};

        for (size_t i = 0; i < COUNT(found); i++)
            printf("residue %s %zu %zu %zu\n", names[call], found[i].stack_depth, found[i].register_bytes,
                   found[i].used_bytes);
    }
}

/* ---- Traced ---- */

static void *map_at(uintptr_t address, int protection, int flags, int file)
{
    void *mapped = mmap((void *)address, ${hex(region_bytes)}, protection,
                        MAP_PRIVATE | MAP_FIXED_NOREPLACE | flags, file, 0);

    require(mapped == (void *)address, "the addresses for the trace are not free");
    return mapped;
}

static void trace(const char *shadow_path, size_t probes, const char *records_path)
{
    FILE *shadow = fopen(shadow_path, "rb"), *records = fopen(records_path, "wb");
    int (*traced)(int (*)(void));
    uint64_t *slots = map_at(${hex(slots_address)}, PROT_READ | PROT_WRITE, MAP_ANONYMOUS, -1);

    require(shadow != NULL && records != NULL, "cannot open the files of the trace");
    traced = map_at(${hex(shadow_address)}, PROT_READ | PROT_EXEC, 0, fileno(shadow));
    for (size_t call = 0; call < call_count(); call++) {
        for (size_t which = 0; which < COUNT(secrets); which++) {
            uint8_t expected[sizeof out];
            uint32_t outcome[2];

            prepare(which);
            outcome[0] = calls[call]();
            outcome[1] = declassified;
            memcpy(expected, out, sizeof out);

            prepare(which);
            memset(slots, 0, probes * sizeof *slots);
            require(traced(calls[call]) == outcome[0] && memcmp(out, expected, sizeof out) == 0,
                    "the instrumented copy computes something else than the original");
            fwrite(outcome, sizeof outcome, 1, records);
            fwrite(slots, sizeof *slots, probes, records);
        }
    }
    require(fclose(records) == 0, "cannot write the trace");
}

int main(int argc, char **argv)
{
    printf("backend %s\n", ${api}_backend());
    if (strcmp(argv[1], "memcheck") == 0)
        memcheck();
    else if (strcmp(argv[1], "residue") == 0)
        report_residue();
    else
        trace(argv[2], strtoul(argv[3], NULL, 10), argv[4]);
    return 0;
}
