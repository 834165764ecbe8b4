<%namespace name="nacl" file="secret_call.mako"/>\
<%! from eccgen.plan.schemes import get_clamping_masks %>\
<%def name="little(number)">${", ".join(f"{byte:#04x}" for byte in number.to_bytes(32, "little")[:16])},
     ${", ".join(f"{byte:#04x}" for byte in number.to_bytes(32, "little")[16:])}</%def>\
<% top_bit, low_mask = get_clamping_masks(curve) %>\
/* ${notice} */

/* crypto_sign. */

#include <string.h>

#include <sodium.h>

#include "eccgen_host.h"
#include "eccgen_nacl.h"
#include "eccgen_nacl_wipe.h"

#define KEY_BYTES 32
#define SIG_BYTES eccgen_crypto_sign_BYTES
#define COUNT(array) (sizeof (array) / sizeof *(array))

typedef ${eddsa}_key signing_key;

/* ---- Secret keys ----
 *
 * Two signatures of one message under different public keys reveal the secret scalar, so the public half of a
 * secret key is never taken on trust. Computing it costs nearly as much as a signature. Keys whose half has
 * proved right are therefore remembered, by a 128-bit hash of both halves, which is no secret.
 *
 * Threads share the table without a lock. An entry that mixes two hashes is as hard to match as any other
 * for one who does not know the seed. */

typedef struct {
    uint32_t words[4];
} fingerprint;

static fingerprint right_keys[1024];

static fingerprint *slot_of(const unsigned char *pk)
{
    return &right_keys[(pk[0] | pk[1] << 8) % COUNT(right_keys)];
}

static fingerprint fingerprint_of(const unsigned char *sk)
{
    unsigned char digest[crypto_hash_sha512_BYTES];
    fingerprint print;

    crypto_hash_sha512(digest, sk, eccgen_crypto_sign_SECRETKEYBYTES);
    memcpy(&print, digest, sizeof print);
    return print;
}

static int is_remembered(const unsigned char *sk)
{
    fingerprint print = fingerprint_of(sk), *slot = slot_of(sk + KEY_BYTES);
    uint32_t difference = 0;
    int is_there;

    for (size_t i = 0; i < COUNT(print.words); i++)
        difference |= print.words[i] ^ __atomic_load_n(&slot->words[i], __ATOMIC_RELAXED);
    /* This tells only that the key was used before. */
    is_there = difference == 0;
    eccgen_host_declassify(&is_there, sizeof is_there);
    return is_there;
}

/* Expands the seed, and gives its true secret key, which is remembered. sk may overlap the seed. */
static int expand_seed(signing_key *key, unsigned char *sk, const unsigned char *seed)
{
    fingerprint print, *slot;

    if (${eddsa}_expand(key, seed) != ECCGEN_OK)
        return -1;
    eccgen_host_declassify(key->pub, KEY_BYTES); /* It is the public key. */
    memmove(sk, seed, KEY_BYTES);
    memcpy(sk + KEY_BYTES, key->pub, KEY_BYTES);
    print = fingerprint_of(sk);
    slot = slot_of(key->pub);
    for (size_t i = 0; i < COUNT(print.words); i++)
        __atomic_store_n(&slot->words[i], print.words[i], __ATOMIC_RELAXED);
    return 0;
}

/* As eddsa_expand, for a key whose public half is right. The core's scalar is big-endian. */
static void expand_remembered(signing_key *key, const unsigned char *sk)
{
    unsigned char digest[crypto_hash_sha512_BYTES];

    crypto_hash_sha512(digest, sk, KEY_BYTES);
    digest[0] &= ${f"{low_mask:#04x}"};
    digest[KEY_BYTES - 1] = (digest[KEY_BYTES - 1] & ${f"{top_bit - 1:#04x}"}) | ${f"{top_bit:#04x}"};
    for (size_t i = 0; i < KEY_BYTES; i++)
        key->scalar[i] = digest[KEY_BYTES - 1 - i];
    memcpy(key->prefix, digest + KEY_BYTES, KEY_BYTES);
    memcpy(key->pub, sk + KEY_BYTES, KEY_BYTES);
}

ECCGEN_NOINLINE int sign_seed_keypair(unsigned char *pk, unsigned char *sk, const unsigned char *seed)
{
    signing_key key;
    int result = expand_seed(&key, sk, seed);

    memcpy(pk, key.pub, KEY_BYTES);
    return result;
}

${nacl.export(
    "sign_seed_keypair",
    "unsigned char *pk, unsigned char *sk, const unsigned char *seed",
)}

ECCGEN_NOINLINE int sign_keypair(unsigned char *pk, unsigned char *sk)
{
    return eccgen_host_random(sk, KEY_BYTES) ? sign_seed_keypair(pk, sk, sk) : -1;
}

${nacl.export("sign_keypair", "unsigned char *pk, unsigned char *sk")}

/* ---- Signing ---- */

static void set_length(unsigned long long *len, unsigned long long value)
{
    if (len != NULL)
        *len = value;
}

static int fits_in_memory(unsigned long long mlen)
{
    return mlen <= SIZE_MAX - SIG_BYTES;
}

ECCGEN_NOINLINE int sign_detached(
    unsigned char *sig, unsigned long long *siglen, const unsigned char *m, unsigned long long mlen,
    const unsigned char *sk)
{
    /* The key that is checked must be the one that is used, whatever happens to the caller's meanwhile. */
    unsigned char copy[eccgen_crypto_sign_SECRETKEYBYTES];
    signing_key key;
    int ok = fits_in_memory(mlen);

    memcpy(copy, sk, sizeof copy);
    if (is_remembered(copy))
        expand_remembered(&key, copy);
    else
        ok &= expand_seed(&key, copy, copy) == 0;
    ok = ok && ${eddsa}_sign(sig, &key, m, (size_t)mlen, ECCGEN_EDDSA_PURE, NULL, 0) == ECCGEN_OK;
    set_length(siglen, ok ? SIG_BYTES : 0);
    return ok ? 0 : -1;
}

${nacl.export(
    "sign_detached",
    "unsigned char *sig, unsigned long long *siglen, const unsigned char *m, unsigned long long mlen, const unsigned char *sk",
)}

int eccgen_crypto_sign(
    unsigned char *sm, unsigned long long *smlen, const unsigned char *m, unsigned long long mlen,
    const unsigned char *sk)
{
    int result;

    if (mlen > 0 && fits_in_memory(mlen))
        memmove(sm + SIG_BYTES, m, (size_t)mlen);
    result = eccgen_crypto_sign_detached(sm, NULL, sm + SIG_BYTES, mlen, sk);
    set_length(smlen, result == 0 ? SIG_BYTES + mlen : 0);
    return result;
}

/* ---- Verifying ---- */

/* Whether an encoded y is below p, and is not that of a point of small order. */
static int is_strict_point(const unsigned char *point)
{
    static const unsigned char p[KEY_BYTES] =
    {${little(curve.p)}};
    static const unsigned char small_order[][KEY_BYTES] = {
% for y in small_order_ys:
    {${little(y)}},
% endfor
    };
    unsigned char y[KEY_BYTES];

    memcpy(y, point, KEY_BYTES);
    y[KEY_BYTES - 1] &= 0x7f;
    for (size_t i = 0; i < COUNT(small_order); i++)
        if (memcmp(y, small_order[i], KEY_BYTES) == 0)
            return 0;
    return sodium_compare(y, p, KEY_BYTES) < 0;
}

/* What libsodium asks for, on top of the core's rule. */
static int is_admissible(const unsigned char *sig, unsigned long long mlen, const unsigned char *pk)
{
    return fits_in_memory(mlen) && is_strict_point(sig) && is_strict_point(pk);
}

int eccgen_crypto_sign_verify_detached(
    const unsigned char *sig, const unsigned char *m, unsigned long long mlen, const unsigned char *pk)
{
    if (!is_admissible(sig, mlen, pk))
        return -1;
    return ${eddsa}_verify(sig, pk, m, (size_t)mlen, ECCGEN_EDDSA_PURE, NULL, 0) == ECCGEN_OK ? 0 : -1;
}

int eccgen_crypto_sign_open(
    unsigned char *m, unsigned long long *mlen, const unsigned char *sm, unsigned long long smlen,
    const unsigned char *pk)
{
    unsigned long long len = smlen - SIG_BYTES;
    int result;

    set_length(mlen, 0);
    if (smlen < SIG_BYTES || !fits_in_memory(len))
        return -1;
    result = eccgen_crypto_sign_verify_detached(sm, sm + SIG_BYTES, len, pk);
    if (m != NULL && result == 0)
        memmove(m, sm + SIG_BYTES, (size_t)len);
    else if (m != NULL)
        memset(m, 0, (size_t)len);
    set_length(mlen, result == 0 ? len : 0);
    return result;
}

int eccgen_crypto_sign_verify_batch(
    int *results, const unsigned char *const *sigs, const unsigned char *const *ms,
    const unsigned long long *mlens, const unsigned char *const *pks, size_t count)
{
    eccgen_item items[8 * ECCGEN_BATCH_LANES];
    int all = 0;

    for (size_t first = 0, len; first < count; first += len) {
        len = count - first < COUNT(items) ? count - first : COUNT(items);
        for (size_t i = first; i < first + len; i++) {
            size_t msg_len = fits_in_memory(mlens[i]) ? (size_t)mlens[i] : 0;

            items[i - first] = (eccgen_item){.sig = sigs[i], .pub = pks[i], .msg = ms[i], .msg_len = msg_len};
        }
        ${eddsa}_verify_batch(items, len);
        for (size_t i = first; i < first + len; i++) {
            int result = items[i - first].status == ECCGEN_OK && is_admissible(sigs[i], mlens[i], pks[i]) ? 0 : -1;

            if (results != NULL)
                results[i] = result;
            all |= result;
        }
    }
    return all;
}
