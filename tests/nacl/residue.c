/* Prints each NaCl call that leaves something of its secret on the stack or in the registers. */

#define _GNU_SOURCE
#include <stdio.h>

#include <sodium.h>

#include "eccgen_nacl_names.h"
#include "residue.h"

static unsigned char pk[32] = {9}, sk[64], seed[32], k[32], m[96], n[24], out[192], mac[16];

void __wrap_randombytes_buf(void *bytes, size_t len)
{
    memcpy(bytes, seed, len);
}

static void set_secret(int index)
{
    crypto_hash_sha256(seed, (const unsigned char *)&index, sizeof index);
    crypto_sign_seed_keypair(out, sk, seed);
}

#define CALLS(X) \
    X(scalarmult, out, sk, pk) \
    X(scalarmult_base, out, sk) \
    X(box_keypair, out, k) \
    X(box_seed_keypair, out, k, seed) \
    X(box_beforenm, k, pk, sk) \
    X(box, out, m, sizeof m, n, pk, sk) \
    X(box_afternm, out, m, sizeof m, n, seed) \
    X(box_easy, out, m, sizeof m, n, pk, sk) \
    X(box_open_easy, out, m, sizeof m, n, pk, sk) \
    X(box_detached, out, mac, m, sizeof m, n, pk, sk) \
    X(sign_keypair, out, out + 32) \
    X(sign_seed_keypair, out, out + 32, seed) \
    X(sign, out, nullptr, m, sizeof m, sk) \
    X(sign_detached, out, nullptr, m, sizeof m, sk) \
    X(hash_sha512, out, seed, sizeof seed) /* libsodium's own, which shows that the search works. */

#define DEFINE_CALL(name, ...) static int call_##name(void) { return crypto_##name(__VA_ARGS__); }
#define REPORT_CALL(name, ...) report(#name, find_residue(set_secret, call_##name));

CALLS(DEFINE_CALL)

static void report(const char *name, residue found)
{
    if (found.stack_depth > 0 || found.register_bytes > 0)
        puts(name);
}

int main(void)
{
    CALLS(REPORT_CALL)
}
