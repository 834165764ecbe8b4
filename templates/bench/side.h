/* What the benchmark asks of each side: eccgen's library, or a peer. A side is one shared object, its
 * adapter, which runner.c loads. It serves one curve in a process that then ends, so it never frees its keys. */

#ifndef SIDE_H
#define SIDE_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define ROTATION 64          /* Timed calls take these slots in turn. */
#define SLOTS (ROTATION + 1) /* The last holds a signature that must be refused. */
#define BATCH 8
#define ROOM 1024            /* For any key, point or signature. */
#define VKO_HASH_BYTES 32

enum scheme { SCHEME_ECDSA, SCHEME_GOST, SCHEME_SM2, SCHEME_XDH, SCHEME_EDDSA };
enum operation { KEYGEN, DERIVE, SIGN, VERIFY, OPERATIONS };

typedef struct {
    size_t len;
    uint8_t data[ROOM];
} bytes;

/* Numbers, points and signatures are encoded as in eccgen.h, here and in the results. */
typedef struct {
    const char *name, *oid; /* Of the shipped curve with these parameters, or empty. */
    enum scheme scheme;
    bytes p, a, b, generator, order, cofactor;
    int (*vko_hash)(uint8_t *out, const uint8_t *in, size_t len); /* NULL, or set by a side whose VKO hashes. */
} bench_curve;

typedef struct {
    bytes priv, pub, peer, ukm, message, signature, nonce, batch_signature;
} bench_input;

/* These return 1 on success. `out` is NULL in a timed call. Otherwise keygen appends the public and the
 * private key to it, derive the secret and sign the signature. An operation that a side lacks is NULL.
 *
 * A batch does the BATCH slots from batch_of(slot) on, and appends the result of `slot`. It takes its private keys
 * and nonces from the inputs, so keygen appends only the public key. SM2 hashes the message, with the ukm as its ID. */
typedef struct {
    int (*load)(size_t slot, const bench_input *input);
    int (*run[OPERATIONS])(size_t slot, bytes *out);
    int (*batch[OPERATIONS])(size_t slot, bytes *out);
} bench_side;

/* NULL if the side does not have the curve. The curve and the inputs stay valid. */
const bench_side *side_open(bench_curve *curve);

static inline int is_named(const bench_curve *curve, const char *name, enum scheme scheme)
{
    return curve->scheme == scheme && strcmp(curve->name, name) == 0;
}

static inline size_t batch_of(size_t slot)
{
    return slot < ROTATION ? slot - slot % BATCH : SLOTS - BATCH;
}

/* Makes `out` longer, and returns the new part. */
static inline uint8_t *extend(bytes *out, size_t len)
{
    out->len += len;
    return out->data + out->len - len;
}

static inline int append(bytes *out, const void *data, size_t len)
{
    if (out)
        memcpy(extend(out, len), data, len);
    return 1;
}

static inline void reverse(uint8_t *out, const uint8_t *in, size_t len)
{
    for (size_t i = 0; i < len; i++)
        out[i] = in[len - 1 - i];
}

/* Ends a VKO that left x and y, little-endian, so that it does the work of one that hashes them. */
static inline int finish_vko(const bench_curve *curve, const uint8_t *xy, bytes *out)
{
    uint8_t digest[VKO_HASH_BYTES];

    if (!curve->vko_hash)
        return append(out, xy, 2 * curve->p.len);
    return curve->vko_hash(digest, xy, 2 * curve->p.len) && append(out, digest, sizeof digest);
}

#endif
